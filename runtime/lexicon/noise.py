"""The words beside a figure that say it tells of the visit, and not of the page's subject."""

from .table import Phrases, Words

VISITS = Phrases(
    en=r"visit\w*|(?:page ?)?view\w*|hits?|counter|impressions|reads|readers|online|browsing|requests?|page ?loads|"
    r"(?:accessed|read|seen|loaded|served|shown|opened|requested) \W*times|guests?|people (?:are )?looking",
    de=r"\w*besuch\w*|\w*aufrufe?|aufgerufen|\w*zugriffe?|\w*zähler|gelesen|ansichten|klicks",
    fr=r"vues?|consultée?s?|consultations|compteur|en ligne|lectures",
    es=r"vistas|visto|visualizaciones|contador|en línea|lecturas",
    pt=r"acessos|visualizações",
    it=r"visualizzazioni|accessi|contatore",
    nl=r"bezoek\w*|bekeken|weergaven|teller",
    sv=r"besök\w*|visningar",
    pl=r"odwiedz\w*|wyświetle\w*|odsłon\w*|licznik",
    cs=r"návštěv\w*|zobrazení",
    tr=r"ziyaret\w*|görüntüle\w*",
    id=r"pengunjung|dilihat",
    ru=r"посе[тщ]\w*|просмотр\w*|сч[её]тчик|онлайн",
    ja=r"\w*(?:アクセス|訪問|閲覧|カウンタ)\w*",
    zh=r"\w*(?:访问|訪問|访客|訪客|浏览|瀏覽|阅读|点击|在线)\w*",
    ko=r"\w*(?:조회|방문)\w*",
)
# Beside the time that it took to make the page.
RENDERING = Phrases(
    en=r"generat\w+|render\w*|creat\w+|built|served|loaded|load|process\w+|execut\w+|quer(?:y|ies)|took|elapsed|"
    r"results?|q ?time",
    de=r"generiert|erstellt|erzeugt|ladezeit|abfragen",
    fr=r"générée?|exécution|requêtes",
    es=r"generad[ao]|consultas",
    pt=r"gerad[ao]",
    it=r"generat[ao]",
    nl=r"gegenereerd",
    pl=r"wygenerowan\w+",
    ru=r"сгенерирован\w*|генераци\w+",
    zh=r"\w*(?:耗时|用时|执行时间)\w*",
)
QUERIES = Words(en="queries, query", de="abfragen", fr="requêtes", es="consultas")
# In the name of such a time that has no unit, as in an API's "query_ms".
ELAPSED = Words(en="ms, time, took, elapsed")
TOKEN_NAMES = Words(en="request, session, nonce, token, trace, ray, csrf, correlation, captcha")
TODAY = Words(
    en="today is, today's date, current date", de="heute ist", fr="nous sommes le", es="hoy es", pt="hoje é",
    it="oggi è", nl="vandaag is", ru="сегодня", zh="今天是",
)  # fmt: skip
# Between a date and its time.
AT = Words(
    en="at, on", de="um, am", fr="à, le", es="a las", pt="às", it="alle", nl="om", sv="kl., kl", ru="в"
)
YEAR_MARKS = Words(ru="г., года", uk="р.", pl="r.")
SECONDS = Phrases(
    en="s|secs?|seconds?",
    de="sek|sekunden?",
    fr="secondes?",
    es="seg|segundos?",
    ru="сек|секунд[аы]?",
    zh="秒",
)
LESS_THAN_SECONDS = Phrases(en="[mµμnu]s|msecs?|(?:milli|micro)seconds?", ru="мс", zh="毫秒")
MORE_THAN_SECONDS = Phrases(
    en="m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|months?|years?", de="minuten|std|stunden?|tag(?:en?)?",
    fr="heures?|jours?", es="minutos?|horas?|días?", ru="мин|минут[аы]?|час(?:а|ов)?|день|дня|дней", zh="分钟?|小时|天",
)  # fmt: skip
