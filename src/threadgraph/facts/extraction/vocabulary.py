"""Closed word classes, and the verbs that a tagger trained on news does not know well."""


def words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def phrases(listing: str) -> frozenset[str]:
    return frozenset(" ".join(phrase.split()) for phrase in listing.split(","))


ARTICLES = words("the a an")
DETERMINERS = ARTICLES | words(
    """this these those each every all both some any no another either neither several many few
    most much such my our your his her its their"""
)
PRONOUNS = words(
    """i we you he she it they me us him them there here itself themselves himself herself
    something anything nothing everything someone anyone everyone nobody somebody everybody none
    mine ours yours theirs"""
)
PREPOSITIONS = words(
    """of to in on at by for from with without into onto over under through via as about across
    after before against between among behind during inside outside within per than like near
    around above below beyond beside alongside along toward towards upon throughout despite except
    since until up down out off unlike amid aboard beneath"""
)
CONJUNCTIONS = words("and or nor & but")
SUBORDINATORS = words(
    """that which who whom whose what where when whenever wherever why how if unless whether
    because although though while whereas so"""
)
BE = words("is are was were be been being am")
HAVE = words("has have had")
DO = words("does do did")
MODALS = words("can must will would should could may might shall ought")
NEGATIONS = words("not never")
FREQUENCIES = words("nightly daily hourly weekly monthly quarterly yearly annually")
MONTHS = words(
    """january february march april may june july august september october november december jan
    feb aug sep sept oct nov dec"""
)
WEEKDAYS = words("monday tuesday wednesday thursday friday saturday sunday")
TIME_UNITS = words(
    "second minute hour day night morning afternoon evening week month quarter year decade sprint"
)
# Each is a preposition, and can open a clause too.
TIME_LINKS = words("after before as since")
PARTICLES = words("up down out off back away")
ADVERBS = words(
    """also now still always already just only then too again instead rather very once twice today
    yesterday anymore yet worldwide however therefore thus even often sometimes longer later ever
    further"""
)
NUMBERS = words(
    "zero one two three four five six seven eight nine ten twelve hundred thousand million billion"
)
# The tagger takes these for adjectives, adverbs or interjections.
NOUNS = words(
    """binary terminal client executable variable primary standby manual local remote main backend
    frontend upstream downstream pager editor linter parser router logger wrapper helper tester
    runner mobile portal prompt token secret static overhead json yaml lint assembly professional
    official original general principal individual material potential commercial plain serial sync
    async config repo prod native lambda cron ingress kernel signal north south east west"""
)

# Hardly ever nouns when they follow a subject.
SURE_VERBS = words(
    """use require need contain include depend rely provide expose replace belong consist produce
    accept cause implement define allow prevent expire"""
)
# Often nouns, yet read as verbs wherever the grammar lets them be.
TECHNICAL_VERBS = SURE_VERBS | words(
    """access add aggregate alert approve archive assign authenticate authorize back batch bind
    block break buffer build bump bundle bypass cache call cap capture cause check clean clear
    clone collect compile compress compute configure connect consume control convert copy cost
    cover crash create debounce declare decode decrypt dedupe deduplicate default delegate delete
    deploy deprecate deserialize detect disable dispatch display document download drain drive drop
    dump embed emit enable encode encrypt enforce enqueue evict exceed execute export extend
    extract fail feed fetch filter fire fix flag flush format forward front gate generate grant
    guard handle hash hit hold honour host ignore import index ingest inherit initialize inject
    install introduce invalidate invoke issue keep lack launch leak limit link lint list listen
    live load lock log maintain manage map mask match measure merge migrate minify mirror mock
    modify monitor mount mutate normalize notify open orchestrate output override overwrite own
    page parse pass patch persist pin ping point poll post power print process protect provision
    proxy prune publish pull purge push query queue raise reach read rebuild receive record redact
    redirect refresh register reject release reload remove rename render replicate report request
    reset resize resolve restart restore retain retry return reuse review rewrite rotate route run
    sample sanitize save scale scan schedule scrape send serialize serve set shard share ship sign
    skip spawn split start stop store stream strip subscribe supersede supply support sync tag talk
    target terminate test throttle throw time tokenize touch track transcode transform trigger
    truncate trust update upgrade upload upsert validate vendor verify wait watch wrap write
    yield"""
)
# A verb with the preposition that completes it.
PREPOSITIONAL_VERBS = phrases(
    """depend on, rely on, run on, run in, run at, run as, run under, run inside, run behind, run
    against, run every, live in, live on, live at, live under, listen on, listen to, listen for,
    talk to, connect to, write to, read from, belong to, consist of, default to, point to, point
    at, log to, publish to, subscribe to, deploy to, ship with, ship in, ship to, integrate with,
    communicate with, communicate over, communicate via, authenticate with, authenticate via,
    authenticate against, inherit from, map to, bind to, fail on, fail with, crash on, crash with,
    sit behind, sit in, work with, work on, build on, build with, sync with, sync to, push to, pull
    from, report to, route to, route through, redirect to, forward to, proxy to, stream to, scale
    to, expire after, expire in, expire at, start at, start on, start with, start in, conflict
    with, result in, lead to, link to, link against, delegate to, resolve to, compile to, move to,
    move from, migrate to, migrate from, switch to, switch from, upgrade to, land in, land on, load
    from, persist to, export to, upload to, wait for, block on, go to, go through, come from, come
    with, return to, serve as, act as, appear in, occur in, die in, begin in, end in, end with,
    open in, arrive in, arrive at, retire in, graduate from, peak at, stay in, stay on, time out,
    fall back, back up, back off, roll back, spin up, set up, clean up, pick up, look up, shut
    down, shell out, fan out, fail over, rotate every, refresh every, restart every, happen in,
    happen on, happen at, sync every, poll every, expire every"""
)
# Verbs whose point is where the object goes or comes from: (API, stores sessions in, Redis).
PLACING_VERBS = words(
    """store keep save write send publish push pull read fetch load upload download export import
    forward route put persist cache log ship stream copy move sync deploy convert mirror post emit
    replicate consume receive map pin set limit cap bump upgrade rename replace encrypt sign
    redirect proxy delegate archive add remove pass compile translate migrate transform index
    install mount bind reduce raise increase lower cut change get make collect scrape record"""
)
PLACES = words("in into to from on onto at with under")
# After these verbs, any other preposition only describes the object: 'replaced Yarn in the repo'.
ONLY_PLACES = {"replace": words("with"), "add": words("to"), "remove": words("from")}
# Verbs whose object stands without the phrase after it: 'uses Redis (for sessions)'.
RELATION_VERBS = words("use require need depend rely call own support wrap power run replace")
# These keep an object in the passive: 'is called X'.
NAMING_VERBS = words("call name rename grant elect give appoint award dub title label mark")
LINKING_VERBS = words("be become remain stay")
# Verbs that leave half a statement without a clause or a second complement.
INCOMPLETE_VERBS = words(
    """let tell ask want seem appear look sound feel mean say think believe claim
    suggest assume guess hope wish expect suspect propose recommend plan intend consider wonder
    note mention argue state imply indicate confirm matter decide like love hate thank promise
    deny doubt hear treat name frame regard view remind warn inform assure"""
)
# With these, 'X to do Y' is one complement and X alone is not the object.
CONTROL_VERBS = words(
    """allow cause enable force require need permit lead instruct configure teach urge order
    persuade convince encourage invite"""
)
# 'X fails to do Y' and 'X is able to do Y' are facts, where most infinitives are aims.
ACHIEVING_VERBS = words(
    "fail begin start continue refuse manage attempt help agree cease try tend decline vote"
)
# The action that follows one of these is part of the predicate: 'began moving the files'.
PHASE_VERBS = words("begin start continue finish keep")
# 'X is configured to do Y' is a fact too, but these report a belief or a wish.
EXPECTING_VERBS = words(
    """expect suppose mean intend plan schedule believe think say report ask tell consider need have
    use be go offer threaten aim"""
)
COMPOUND_PREPOSITIONS = phrases("in front of, on top of, as part of, in charge of, in place of")
# These look like a preposition and its object, but name nothing.
IDIOMS = phrases(
    """such as, as well, by default, for now, at all, due to, no matter, in addition, in place, in
    general, in particular, in practice, in principle, in fact, in order, in turn, by design, for
    example, for instance, on purpose, in favor, in favour, at once, so far, in honor, in respect,
    in relation, in terms, in front, in service, in spite, at first, in search, in connection, in
    return, in response, in exchange, in part, in total, in common, at least, at last"""
)
COMPLETED_ADJECTIVES = phrases(
    """compatible with, incompatible with, responsible for, dependent on, independent of, available
    in, available on, available at, available from, vulnerable to, identical to, similar to, equal
    to, equivalent to, different from, accessible from, reachable from, reachable at, visible to,
    specific to, subject to, due to, safe for, unavailable in, open to, visible from, capable of,
    aware of, native to, close to, adjacent to, famous for"""
)
# A thing of one of these kinds has one value at a time.
SETTINGS = words("branch default format host level mode name owner path policy region strategy url")
