"""The placeholders that stand for a masked detail between two steps of masking.

They are code points that no text may use, so that a later step cannot take a placeholder for a
word, as it would for someone called Link.
"""

NAME, EMAIL, PHONE, LINK, ADDRESS, PERSONAL = MARKS = tuple("\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5")
PLACEHOLDERS = str.maketrans(
    {
        NAME: "[name]",
        EMAIL: "[email]",
        PHONE: "[phone]",
        LINK: "[link]",
        ADDRESS: "[address]",
        PERSONAL: "[masked]",
    }
)

# For use within a character class: what parts one item of a contact line from the next.
DIVIDERS = "|•·●▪■◆♦⋄∙‧｜;\t" + "".join(MARKS)
ITEM_START = rf"(?:^|(?<=[{DIVIDERS}])|(?<=\s[-–—/]\s))"
ITEM_END = rf"(?=\s*(?:$|[{DIVIDERS}])|\s[-–—/]\s)"
