"""English words that say nothing of a subject, unless they are in capitals: `it` and `IT`, `who` and `WHO`."""

FUNCTION_WORDS = frozenset(
    """
    a about after all also am an and any are as at be because been before being both but by can could did do does doing
    for from had has have he her here him his how i if in into is it its just ll m may me might more most much must my
    no nor not of off on only or other our out over re s shall she should so some such t than that the their them then
    there these they this those through to too under up us ve very via vs was we were what when where whether which
    while who whom why will with without would you your
    """.split()  # noqa: SIM905
)
