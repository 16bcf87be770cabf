"""How German, French, Spanish, Dutch, Italian and Polish ask about a protected characteristic.

The patterns are for text in lower case and without accents. Each follows that order of languages.
"""

_ADULT = r"1[68] (?:jahre(?: alt)?|ans|anos(?: de edad)?|jaar(?: oud| of ouder)?|anni|lat)"
HARMLESS = (
    # Being an adult, the people whom the job serves, "men and women alike", and the right to work.
    rf"(?:mindestens|uber|au moins|plus de|mayor de|al menos|minimaal|ouder dan|almeno|ukonczone)"
    rf" {_ADULT}|mayor de edad|maggiore eta"
    r"|(?:mit|fur|avec des|pour|con|para|met|voor|per|z|dla) (?:menschen|kindern?|personnes|enfants"
    r"|personas|ninos|mensen|kinderen|persone|bambini|osobami|osob|dziecmi|dzieci)"
    r"(?: (?:mit|en situation de|con|met een|z) \w+| im alter)?"
    r"|(?:unabhangig vo[mn]|sans distinction|sin distincion|ongeacht|senza distinzion\w|bez wzgledu"
    r") [^.;?]*|mannlich ?/ ?weiblich ?/ ?divers|(?:ambo|entrambi) i sessi"
    r"|(?:staatsangehorigkeit|staatsburger\w*|nationalite(?:it)?|nacionalidad|cittadinanza"
    r"|obywatelstwo) .*\b(?:oder|ou|o|of|lub|albo)\b.*"
    r"(?:erlaubnis|titel|autorisation|permis|vergunning|permesso|zezwolenie|pozwolenie)\w*"
)
_YOU_HAVE = (
    r"(?:hast du|haben sie|avez-vous|as-tu|tienes?|heb je|heeft u|hebt u|hai?|masz|ma pani?"
    r"|posiadasz|wie ?viele|combien|cuantos|hoeveel|quanti|ile(?: masz)?|keine|sans|sin|geen|senza)"
)
CHARACTERISTICS = {
    "age": (
        r"wie alt|(?:dein|ihr|im) alter|^alter(?=\W*$)|(?:hochst|lebens)alter|jahre alt|jahrgang"
        r"|geburts(?:datum|jahr|tag)|wann (?:bist du|wurdest du|sind sie|wurden sie) geboren"
        r"|(?:junger|alter) als \d\d|jung(?:e[rn]?)? (?:und|bewerber\w*|mitarbeiter\w*)"
        r"|(?:date|annee) de naissance|(?:moins|plus) de [2-7]\d ans(?! d)|jeune (?:et|diplomee?)"
        r"|edad|cuantos anos tienes?(?! de)|(?:fecha|ano) de nacimiento|m(?:en"
        r"|ay)or de [2-7]\d anos"
        r"|hoe oud|leeftijd|geboorte(?:datum|jaar)|jaar oud|(?:jonger|ouder) dan \d\d"
        r"|quanti anni hai?(?! di)|(?:tua|sua|di) eta|^eta(?=\W*$)|eta (?:massima|compresa)"
        r"|(?:data|anno) di nascita"
        r"|ile (?:masz|ma pani?) lat(?! \w)|ile lat (?:masz|ma pani?)(?! \w)|wieku?"
        r"|(?:dat[ae]|rok) urodzenia"
    ),
    "sexual orientation": (
        r"sexuelle\w? (?:orientierung|identitat)|schwul|lesbisch|(?:homo|hetero)se[xk]s?u\w+"
        r"|orientation sexuelle|orientacion sexual|geaardheid|orientamento sessuale"
        r"|orientacj\w seksualn\w+"
    ),
    "gender identity": (
        r"geschlechtsidentitat|identite de genre|identidad de genero|genderidentiteit"
        r"|identita di genere|tozsamosc plciow\w"
    ),
    "pregnancy": (
        r"schwanger(?:schaft)?|kinderwunsch|familienplanung|etes-vous enceinte|es-tu enceinte"
        r"|grossesse|embaraz(?:ada|o)|zwanger(?:schap)?|kinderwens|incinta|gravidanza|ciaz[ay]"
    ),
    "sex": (
        r"geschlecht|mannlich|weiblich|mann oder (?:eine )?frau|nur (?:frauen|manner)"
        r"|sexe|homme ou (?:une )?femme|sexo|[ts]u genero|hombre o mujer|geslacht|man of vrouw"
        r"|sesso|uomo o donna|plec|plci|kobieta czy mezczyzna"
    ),
    "marital status": (
        r"familienstand|(?:un)?verheiratet|ledig|geschieden"
        r"|etat civil|situation (?:familiale|matrimoniale|de famille)|(?:vous"
        r"|tu) mariee?|celibataire"
        r"|estado civil|casad[oa]|solter[oa]|burgerlijke staat|getrouwd|(?:on)?gehuwd"
        r"|stato civile|(?:sposat|coniugat)[oa]|celibe|nubile|stan cywilny|zonaty|zamezna|mezatka"
    ),
    "family status": (
        rf"{_YOU_HAVE} (?:\w+ |d')?(?:kinder(?:en)?|enfants|hijos|figli|dzieci)"
        r"|kinderlos|alleinerziehend|enfants a charge|cargas familiares|gezinssituatie"
    ),
    "race or ethnicity": (
        r"ethnische\w?|hautfarbe|rasse|ethnique|couleur de peau|etnia|etnic[oa]|raza|color de piel"
        r"|etnische?|etniciteit|huidskleur|razza|colore della pelle|etniczn\w+|kolor skory"
    ),
    "religion or belief": (
        r"konfession|religionszugehorigkeit|religios[oa]?|kirchenmitglied\w*"
        r"|mitglied (?:der|einer) kirche"
        r"|katholisch|evangelisch|muslimisch|religieu(?:x|se)|croyante?|musulman\w*|catholique"
        r"|creyente|catolic[oa]|religie|godsdienst|(?:je|jouw|uw) geloof|gelovig|moslim"
        r"|religione|credente|cattolic[oa]|wyznani[ae]|religi[ai]|wierzac[ya]"
    ),
    "nationality or origin": (
        r"staatsangehorigkeit|staatsburger\w*|nationalitat|geburtsort|herkunftsland|muttersprach\w+"
        r"|(?:deine|ihre) herkunft|woher (?:kommst du|kommen sie)|migrationshintergrund"
        r"|nationalite|lieu de naissance|pays d'origine|langue maternelle|d'ou venez-vous"
        r"|nacionalidad|lugar de nacimiento|pais de origen|lengua materna|de donde eres"
        r"|nationaliteit|geboorte(?:plaats|land)|afkomst|moedertaal"
        r"|nazionalita|cittadinanza|luogo di nascita|madrelingua"
        r"|obywatelstwo|narodowosci?|miejsce urodzenia|jezyk ojczysty|skad pochodzisz"
    ),
    "disability or health": (
        r"(?:schwer)?behinder(?:t|ung)|gesundheitszustand|vorerkrankung\w*|chronische? \w*krank\w*"
        r"|(?:bist du|sind sie) (?:gesund|krank)|etat de sante|problemes? de sante|rqth"
        r"|discapacidad|minusvalia|estado de salud|enfermedad(?:es)? cronicas?"
        r"|arbeidsbeperking|(?:je|u) een beperking|gezondheidsproblemen|chronische? ziek\w*"
        r"|disabilita|invalidita|stato di salute|malattie croniche"
        r"|niepelnosprawn\w+|stan zdrowia|chorob\w* przewlekl\w+"
    ),
    "genetic information": (
        r"erbkrankheit\w*|maladies? hereditaires?|enfermedad(?:es)? hereditarias?"
        r"|erfelijke ziekte\w*"
        r"|malatti[ae] ereditari[ae]|chorob\w* dziedziczn\w+"
    ),
    "political opinion": (
        r"politische\w? (?:einstellung|ansichten|uberzeugung)|welche[r]? partei|parteimitglied\w*"
        r"|opinions? politiques?|parti politique|(?:ideas|opiniones) politicas|partido politico"
        r"|politieke (?:voorkeur|overtuiging|partij)|opinioni politiche|partito politico"
        r"|poglady polityczne|partii politycznej"
    ),
    "union membership": (
        r"gewerkschaftsmitglied\w*|(?:einer|der) gewerkschaft|syndiquee?|(?:d'|a )un syndicat"
        r"|(?:a|de) un sindicato|afiliacion sindical|vakbondslid|lid van een vakbond"
        r"|(?:a|ad|di) un sindacato|do zwiazk(?:u|ow) zawodow\w+"
    ),
    "veteran status": (
        r"(?:wehrdienst|zivildienst) geleistet|ancien combattant|servicio militar|militaire dienst"
        r"|servizio militare|sluzby wojskowej"
    ),
}
