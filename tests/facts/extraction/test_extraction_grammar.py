import pytest

from threadgraph.facts.extraction.rules import extract_claims


def triples(text: str) -> list[str]:
    return [" > ".join(claim[:3]) for claim in extract_claims(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mixer uses ALSA.", "mixer > uses > ALSA"),
        ("The mixer uploads to s3://takes/raw.", "mixer > uploads to > s3://takes/raw"),
        ("The pool size went from 10 to 50.", "pool size > is > 50"),
        ("In tests, the mixer does not use ALSA.", "mixer > does not use > ALSA in tests"),
        ("In fact, the mixer does not use ALSA.", "mixer > does not use > ALSA"),
        ("In v2, the mixer no longer uses ALSA.", "mixer > no longer uses > ALSA"),
        ("The mixer stopped using OSS last week.", "mixer > no longer uses > OSS"),
        ("Decision: Use pytest for tests", "tests > uses > pytest"),
        ("The doors stayed shut for three hours.", "doors > stayed > shut for three hours"),
        ("granite is heavy", "granite > is > heavy"),
        ("The tuner logs errors.", "tuner > logs > errors"),
        ("The tuner logs contain offsets.", "tuner logs > contain > offsets"),
        ("The depot stores build outputs.", "depot > stores > build outputs"),
        ("The mixer is maintained by the audio team.", "mixer > is maintained by > audio team"),
        ("PipeWire superseded JACK.", "PipeWire > superseded > JACK"),
        ("The mixer needs glibc 2.38 or later.", "mixer > needs > glibc 2.38 or later"),
        ("`lib/dsp.c` defines `fft_run()`.", "lib/dsp.c > defines > fft_run()"),
        ("The signing key is in `.env`.", "signing key > is in > .env"),
        ("The mixer keeps presets in LMDB.", "mixer > keeps presets in > LMDB"),
        ("The mixer uses LMDB for presets.", "mixer > uses > LMDB"),
        ("The mixer uses ALSA or OSS.", "mixer > uses > ALSA or OSS"),
        ("The codec is faster than LAME.", "codec > is faster than > LAME"),
        ("The v2 protocol has been deprecated.", "v2 protocol > is > deprecated"),
        ("Since March, the mixer ships with Opus.", "mixer > ships with > Opus"),
        ("We store presets in LMDB.", "team > stores presets in > LMDB"),
        ("The tuner drops frames that fail checks.", "tuner > drops > frames that fail checks"),
        ("The job that trims silence runs on Nomad.", "job that trims silence > runs on > Nomad"),
        ("The tuner drops frames that arrive late.", "tuner > drops > frames that arrive late"),
        ("The mixer allows users to save presets.", "mixer > allows > users to save presets"),
        ("The mixer tried to open ALSA.", "mixer > tried to open > ALSA"),
        ("The mixer began dropping the frames.", "mixer > began dropping > frames"),
        ("Tools such as Sox are built with Meson.", "Tools such as Sox > are built with > Meson"),
        ("Almost all the codecs use SIMD.", "Almost all the codecs > use > SIMD"),
        ("The cause of the hum was a bad cable.", "cause of the hum > was > bad cable"),
        ("Opus replaced AAC.", "Opus > replaced > AAC"),
        ("Pods in the cluster mount secrets.", "Pods in the cluster > mount > secrets"),
        ("Renders run every night.", "Renders > run > every night"),
        ("`dsp/mix.c:10-24` defines `mix()`.", "dsp/mix.c > defines > mix()"),
        ("`mix.c:10-24` does not call `free()`.", "mix.c:10-24 > does not call > free()"),
        ("`db.example.org:5432` runs Postgres.", "db.example.org:5432 > runs > Postgres"),
        ("The mixer uses a lock - free queue .", "mixer > uses > lock-free queue"),
        ("The mixer uses ALSA - mostly.", "mixer > uses > ALSA"),
    ],
)
def test_one_statement(text: str, expected: str) -> None:
    assert triples(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mixer doesn’t use OSS.", "mixer > does not use > OSS"),
        ("The mixer no longer loads plugins.", "mixer > no longer loads > plugins"),
        ("The mixer stopped using OSS.", "mixer > no longer uses > OSS"),
        ("The mixer never clips samples.", "mixer > never clips > samples"),
        ("The mixer isn't reentrant.", "mixer > is not > reentrant"),
        ("The mixer has no limiter.", "mixer > does not have > limiter"),
        ("The mixer can't decode FLAC.", "mixer > cannot decode > FLAC"),
        ("The mixer does not use LMDB for presets.", "mixer > does not use > LMDB for presets"),
    ],
)
def test_negation_stays_in_the_predicate(text: str, expected: str) -> None:
    assert triples(text) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mixer reads WAV and AIFF.", "mixer > reads > WAV; mixer > reads > AIFF"),
        ("The mixer and the tuner use ALSA.", "mixer > uses > ALSA; tuner > uses > ALSA"),
        ("Both the mixer and Sox use ALSA.", "mixer > uses > ALSA; Sox > uses > ALSA"),
        ("CI signs tags. They use SemVer.", "CI > signs > tags; tags > use > SemVer"),
        ("The mixer reads and writes WAV.", "mixer > reads > WAV; mixer > writes > WAV"),
        ("The mixer reads WAV and logs errors.", "mixer > reads > WAV; mixer > logs > errors"),
        ("The mixer uses ALSA and the tuner uses OSS.", "mixer > uses > ALSA; tuner > uses > OSS"),
        ("The mixer uses ALSA, not OSS.", "mixer > uses > ALSA; mixer > does not use > OSS"),
        ("The mixer uses ALSA. It needs root.", "mixer > uses > ALSA; mixer > needs > root"),
        ("The mixer uses ALSA. It is a sound API.", "mixer > uses > ALSA"),
        ("The mixer uses ALSA. Who knew? It needs root.", "mixer > uses > ALSA"),
        ("The mixer, which needs root, uses ALSA.", "mixer > needs > root; mixer > uses > ALSA"),
        ("Sox is a tool written in C.", "Sox > is > tool; Sox > is written in > C"),
        ("The mixer uses ALSA, but it might need root.", "mixer > uses > ALSA"),
        ("The mixer uses ALSA; the Mixer uses `alsa`.", "mixer > uses > ALSA"),
    ],
)
def test_several_clauses(text: str, expected: str) -> None:
    assert triples(text) == expected.split("; ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We chose Opus for the stream.", "stream > uses > Opus"),
        ("Decided to use Opus for the stream.", "stream > uses > Opus"),
        ("We picked Opus over AAC for speed.", "team > uses > Opus"),
        ("Moving forward with Opus.", "team > uses > Opus"),
        ("**Decision:** use Opus for the stream", "stream > uses > Opus"),
        ("## Decision\n\nAdopt Opus.", "team > uses > Opus"),
        ("We decided not to use AAC for the stream.", "stream > does not use > AAC"),
        ("We ended up using Opus for the stream.", "stream > uses > Opus"),
        ("The team agreed on Opus for the stream.", "stream > uses > Opus"),
        ("We replaced AAC with Opus.", "Opus > replaced > AAC"),
        ("The app moved from AAC to Opus.", "app > uses > Opus; app > no longer uses > AAC"),
        ("We switched from AAC to Opus.", "team > uses > Opus; team > no longer uses > AAC"),
    ],
)
def test_decisions(text: str, expected: str) -> None:
    assert triples(text) == expected.split("; ")


@pytest.mark.parametrize(
    "text",
    [
        "Does the mixer use ALSA",
        "The mixer uses ALSA?",
        "Sox, our converter, might leak memory.",
        "The mixer uses ALSA if OSS is missing.",
        "The mixer should use ALSA.",
        "The mixer will use ALSA.",
        "The mixer rarely uses ALSA.",
        "The mixer uses ALSA (I think).",
        "Apparently the mixer uses ALSA.",
        "Noor says the mixer uses ALSA.",
        'The ticket reads: "The mixer uses ALSA. The tuner uses OSS."',
        "Idea: the mixer uses ALSA",
        "Patch the driver so the mixer uses ALSA.",
        "Use Opus for the stream.",
        "We chose option B.",
        "We moved the parser to `dsp/parse.c`.",
        "Mixer changes for the spring release",
        "This change removes the limiter.",
        "The result is a mess.",
        "It uses ALSA.",
        "Both mixers use ALSA.",
        "Offsets from the March load test",
        "Asserts output contains `ok`.",
        "Pre-merge, the mixer uses OSS.",
        "With no card, the mixer uses OSS.",
        "Walk through: read `a.md`, open `mix.c`, add the guard, bump `Cargo.toml`.",
        "No mixer uses OSS.",
        "The mixer does not use ALSA and OSS together.",
        "Incorrect: the mixer uses ALSA.",
    ],
)
def test_what_is_not_asserted_or_not_specific_gives_nothing(text: str) -> None:
    assert triples(text) == []
