"""Words of a task that cast doubt on a skill with no such step. No step is taken from them."""

from .table import Phrases, Words

ORDER = Phrases(
    en=r"cheapest|dearest|priciest|lowest|highest|largest|biggest|smallest|lightest|heaviest|longest|shortest|"
    r"(?:most|least) (?:expensive|popular)|(?:best|worst|top)[- ]rated|"
    r"sort(?:ed)?\b(?! of)|(?:order(?:ed)?|ranked) by|(?:a|de)scending|alphabetical\w*"
)
ALL = Words(en="all, every")
# What stands before a bound's figure.
BOUND = Phrases(en=r"under|below|over|above|(?:\w+er|less|more) than|at (?:most|least)|up to")
# From one upwards. A count that the task does not have is doubted.
COUNTS = Words(
    en="one, two, three, four, five, six, seven, eight, nine, ten",
    de="eins, zwei, drei, vier, fünf, sechs, sieben, acht, neun, zehn",
    es="uno, dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez",
    fr="un, deux, trois, quatre, cinq, six, sept, huit, neuf, dix",
    it="uno, due, tre, quattro, cinque, sei, sette, otto, nove, dieci",
    nl="één, twee, drie, vier, vijf, zes, zeven, acht, negen, tien",
    pl="jeden, dwa, trzy, cztery, pięć, sześć, siedem, osiem, dziewięć, dziesięć",
    pt="um, dois, três, quatro, cinco, seis, sete, oito, nove, dez",
    ru="один, два, три, четыре, пять, шесть, семь, восемь, девять, десять",
    zh="一, 二, 三, 四, 五, 六, 七, 八, 九, 十",
)
