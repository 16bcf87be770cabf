// The user's words come in as data, so that none of them can be read as typst's own markup.
#let given = json(bytes(sys.inputs.document))
#set document(title: given.title, date: datetime.today())
#set page(paper: "a4", margin: (x: 22mm, y: 20mm))
// Employers' software reads a word wrongly if it is split, or if two of its letters are joined.
#set text(size: 11pt, hyphenate: false, ligatures: false)
#set par(spacing: 1em)
#set list(spacing: .65em)
#show heading.where(level: 1): set text(size: 20pt)
#show heading.where(level: 2): it => block(
  above: 1.4em, width: 100%, stroke: (bottom: .5pt + gray), inset: (bottom: .4em), it,
)

#let span(one) = {
  let words = one.text.split("\n").map(text).join(linebreak())
  if one.bold { words = strong(words) }
  if one.italic { words = emph(words) }
  if one.link != "" { words = link(one.link, words) }
  words
}

#let draw(one) = {
  let words = [#one.spans.map(span).join()]
  if one.kind == "heading" { heading(level: one.level, words) }
  else if one.kind == "paragraph" { par(words) }
  else if one.kind == "list" { list(..one.children.map(draw)) }
  else { [#one.children.map(draw).join()] }
}

#given.blocks.map(draw).join()
