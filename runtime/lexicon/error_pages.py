"""What a site says in place of the page that was asked for."""

from .table import Phrases, Words

BOT_CHECK = Phrases(
    en="just a moment|attention required|access denied|are you (?:a )?(?:robot|human)|robot check|captcha|"
    "(?:please )?(?:verify|verifying|confirm|prove|making sure) (?:that )?you(?: are|'re) "
    "(?:a )?(?:human|not a (?:ro)?bot)|checking your browser.*|pardon our interruption|"
    "request (?:blocked|rejected|unsuccessful)|unusual traffic.*|(?:403 )?forbidden|incapsula incident|"
    "you are now in line|waiting room|enable javascript and cookies to continue|press (?:&|and) hold|"
    "(?:human|bot) verification|you have been blocked|automated (?:access|queries|requests)",
    de="zugriff verweigert|kein roboter|ein mensch sind",
    fr="pas un robot|êtes (?:bien )?(?:un )?humain|accès refusé",
    es="no (?:eres|soy|es) un robot|acceso denegado",
    it="non (?:sei|sono) un robot",
    pt="não (?:é|sou) um robô",
    nl="geen robot",
    pl="nie jesteś robotem",
    ru="вы не робот",
    ja=r"\w*ロボットでは\w*",
    zh=r"\w*人机验证\w*",
)
RATE_LIMITED = Phrases(
    en="(?:429 )?too many requests|rate limit(?:ed| exceeded| reached)|slow down|"
    "(?:quota|limit) (?:has been )?(?:exceeded|reached)",
    de="zu viele anfragen",
    fr="trop de requêtes",
    es="demasiadas solicitudes",
    it="troppe richieste",
    nl="te veel verzoeken",
    ru="слишком много запросов",
)
DOWN = Phrases(
    en="(?:site |we are |we're )?(?:down for|under(?:going)?|scheduled) maintenance.*|maintenance mode|"
    "(?:50[234] )?(?:service (?:temporarily )?unavailable|bad gateway|gateway time-?out)|"
    "(?:500 )?internal server error|(?:please )?try again later|(?:we'll |we will )?be (?:right back|back soon)|"
    r"(?:oops\W+)?something went wrong|server (?:is )?(?:too )?busy|(?:\w+ is )?temporarily unavailable|"
    "error establishing a database connection|there has been a critical error|could(?: not|n't)? be loaded|"
    "failed to load|fatal error|traceback .most recent|enable javascript|technical difficulties|heavy load|"
    "(?:an )?(?:unexpected )?error (?:has )?occurred|over capacity",
    de="wartungsarbeiten|vorübergehend nicht (?:verfügbar|erreichbar)|ein fehler ist aufgetreten",
    fr="site en maintenance|une erreur (?:est survenue|s'est produite)",
    es="en mantenimiento",
    it="in manutenzione",
    pt="em manutenção",
    nl="in onderhoud",
    pl="przerwa techniczna",
    ru="технические работы",
    ja=r"\w*メンテナンス中\w*",
    zh=r"\w*(?:系统|网站)维护\w*",
)
LOGGED_OUT = Phrases(
    en="(?:please )?(?:log ?in|sign ?in) to (?:continue|see|view)|please (?:log|sign) ?in|members only|"
    "(?:your )?session (?:has )?expired|(?:login|authentication) required|unauthori[sz]ed|"
    r"(?:invalid|not)[_ ](?:auth\w*|token|api[_ ]key)|you have been (?:logged|signed) out|"
    "you (?:must|need to) (?:be )?(?:log|sign)(?:ged|ed)? ?in",
    de="bitte melden sie sich an|sitzung (?:ist )?abgelaufen",
    fr="veuillez vous connecter",
    es="inicia sesión para",
)
GONE = Phrases(
    en=r"(?:error )?404\W*(?:page )?not found|error 404|404 error|(?<!s )(?<!were )not found|"
    "(?:page|product|item|listing|category) (?:not found|(?:is )?(?:unavailable|no longer available))|"
    r"(?:sorry\W+)?(?:(?:this|that|the) \w+ (?:is no longer \w+|has been removed|(?:does not|doesn't) exist|"
    "has (?:ended|expired)|(?:could not|cannot|can't) be found)|we no longer (?:stock|sell) this.*|"
    "we (?:could(?: not|n't)|can(?:not|'t)) find (?:that|this|the) (?:page|product|item)[^|]*)",
    de=r"(?:seite|produkt|artikel) nicht gefunden|diese[rs]? \w+ ist (?:leider )?nicht mehr \w+",
    fr=r"(?:page|produit) introuvable|cet?(?:te)? \w+ n'est plus disponible",
    es=r"página no encontrada|producto no encontrado|est[ea] \w+ ya no está disponible",
    it="pagina non trovata",
    pt="página não encontrada",
    nl="pagina niet gevonden",
    pl="nie znaleziono strony",
    ru="страница не найдена",
    ja="ページが見つかりません",
)

# Where a list stops early. Every such notice has one of the hints, which are quick to look for.
LOADING_FAILED = Phrases(
    en=r"(?:could(?: not|n.t)|failed to|unable to) load more|fatal error: .{1,300} on line \d+"
)
LOG_IN_FOR_THE_REST = Phrases(
    en=r"(?:log|sign) in to (?:see|view) (?:all \d+|the (?:other|remaining|rest of the results)|\d+ more)"
)
BREAK_HINTS = Words(en="load more, fatal error, in to see, in to view")

# In the place of a value.
LOG_IN = Phrases(en="(?:log|sign) ?in|register (?:to|for)", de="anmelden")
LOADING = Phrases(en=r"(?:loading|please wait) ?(?:\.\.\.|…)")
# What Cloudflare and Joomla show in place of a mail address until their script has run.
HIDDEN_ADDRESS = Phrases(
    en=r"email\sprotected\]|protected from spambots", und=r"spam-?bots?\b.{0,60}JavaScript"
)
