"""Model-written sentences for the bundled packs' recall and false positive rate."""

ERRORS = {
    "cs": """
        Se bojím tmy. | Bojím se tmy.
        Až to dopíšu, ti zavolám. | Až to dopíšu, zavolám ti.
        Ráno se jsem umyl. | Ráno jsem se umyl.
        Film mi se líbil. | Film se mi líbil.
        Zítra ho ti vrátím. | Zítra ti ho vrátím.
        Vím, že bojíš se. | Vím, že se bojíš.
        Loni koupili jsme auto. | Loni jsme koupili auto.
        Doufám, že navštívíš nás. | Doufám, že nás navštívíš.
        Bydlím Praze v. | Bydlím v Praze.
        V neděli šli jsme na dlouhou procházku. | V neděli jsme šli na dlouhou procházku.
        Moje sestra učí se španělsky. | Moje sestra se učí španělsky.
        Nevím, proč zlobíš se. | Nevím, proč se zlobíš.
        Po obědě dáme si kávu. | Po obědě si dáme kávu.
        Rád koupil bych nový stan. | Rád bych koupil nový stan.
        Zůstal doma, protože necítil se dobře. | Zůstal doma, protože se necítil dobře.
        Ten dárek líbil se mu. | Ten dárek se mu líbil.
        Když byl jsem malý, bydleli jsme na vesnici. | Když jsem byl malý, bydleli jsme na vesnici.
        Jak jmenuje se tvůj pes? | Jak se jmenuje tvůj pes?
        Včera jsem potkal ho před školou. | Včera jsem ho potkal před školou.
        Na výlet těšíme se celý týden. | Na výlet se těšíme celý týden.
    """,
    "en": """
        Where she is going? | Where is she going?
        Tell me where is he. | Tell me where he is.
        She has a leather black bag. | She has a black leather bag.
        We eat often fish. | We often eat fish.
        Please pick up it. | Please pick it up.
        She speaks very well English. | She speaks English very well.
        I not can swim. | I can not swim.
        He is enough old to vote. | He is old enough to vote.
        They decided leave to early. | They decided to leave early.
        It was a day wonderful. | It was a wonderful day.
        I like very much this song. | I like this song very much.
        My aunt drinks never milk. | My aunt never drinks milk.
        We moved here ago two years. | We moved here two years ago.
        He sold his all books. | He sold all his books.
        Bring me warm something. | Bring me something warm.
        Nobody knows where are they. | Nobody knows where they are.
        How long you have lived in this street? | How long have you lived in this street?
        I have seen never such a storm. | I have never seen such a storm.
        Why you are laughing at me? | Why are you laughing at me?
        He gave to his sister it. | He gave it to his sister.
    """,
}

MARKED_ORDERS = {
    "cs": """
        Se sestrou jsme šli do kina.
        Muž, kterého znám, se jmenuje Jan.
        Tobě to neřeknu.
        To bylo rychlé!
        To bylo hezké.
        To je výborný koláč.
        Tam je pošta.
        To bude bolet.
        To nás stálo hodně peněz.
        To je vážně škoda.
        Tu knihu jsem ještě nečetl.
        Vařit moc neumím.
        Do divadla chodíme málokdy.
        Peněz měli dost.
        Jemu bych klíče nesvěřil.
        Celý den jsme na zahradě pracovali.
        Tady je vaše jízdenka.
        Slyšel jsem, že to je pravda.
    """,
    "en": """
        That film I never saw.
        Usually we cook at home.
        Quietly she closed the window.
        We cook at home sometimes.
        She will soon be back.
        He turned the radio off.
        He turned off the radio.
        They have left already.
        Come in please.
        We too want peace.
        Off we went.
        Away they sailed.
        Rarely do we eat out.
        Never have I been so tired.
        Coffee I like.
        Her letters he kept in a drawer.
        On the hill stood an old mill.
        Vitamin C is found in peppers.
        When the shop is closed, where do you buy bread?
    """,
}


def list_lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def list_error_pairs(language):
    return [tuple(line.split(" | ")) for line in list_lines(ERRORS[language])]
