"""What the credential guard takes for a credential, and what it leaves alone."""

import pytest

from threadgraph.text import secrets

HASH, ULID = "9f2c" * 10, "01KPQN5GTGGEY0RC1AJ4G7SGPM"


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("PASSWORD={}", "tangerinesky"),
        ("export PGPASSWORD='{}' && psql", "m0on/light"),
        ("SMTP_PASS={}", "Vq8rLt2w"),
        ("  password: {}", "Wint3r-lark"),
        ("**Password:** {}", "Wint3r-lark"),
        ('{{"user": "noor", "password": "{}"}}', "tangerinesky"),
        ('"{{\\"password\\":\\"{}\\"}}"', "tangerinesky"),
        ("Server=db;Uid=sa;Pwd={};", "Vq8rLt2w"),
        ("jdbc:mysql://db/app?password={}", "tangerinesky"),
        (":secret_key_base => '{}'", "c41d" * 16),
        ('client_secret = "{}"', "Zk8~Qp3.vT7_wN2xLr9"),
        ("X-Api-Key: {}", "4be1a09c77d24f0b"),
        ("NPM_TOKEN={}", "3f1b8a52-77c0-4e19-9d3a-5b6e0c2f8a41"),
        ("DefaultEndpointsProtocol=https;AccountKey={};Suffix=x", "Ab3/" * 21 + "Zq=="),
        ("curl -H 'authorization: bearer {}' host", "kT9w2LmQ7xVb4NcR"),
        ("Authorization: Basic {}", "bm9vcjp0YW5nZXJpbmU5"),
        ("curl -s -u noor:{} https://host/", "tangerinesky"),
        ("mysql --password {} app", "Vq8rLt2w"),
        ("amqp://worker:{}@queue:5672/", "tangerinesky"),
        ("redis://:{}@cache", "Vq8r@Lt2w"),
        ("https://noor%40corp:{}@git.corp/app.git", "tan%21gerine"),
        ("https://a.blob.core.windows.net/c?sv=2024&sig={}", "Qm7%2B" * 8),
        ("the key is {}.", "SG." + "aB3" * 7 + "x." + "cD4" * 14 + "y"),
    ],
)
def test_a_credential_is_masked_and_its_surroundings_stay(form, value):
    masked = secrets.masked(form.format(value))
    assert masked == form.format(secrets.MASK)
    assert secrets.find(masked) == []


@pytest.mark.parametrize(
    "text",
    [
        f"Reverts {HASH}, as {ULID} says. sha256:{'ab12' * 16} id=3f1b8a52-77c0-4e19-9d3a-5b6e0c2f",
        "DB_PASSWORD=$DB_PASSWORD PASSWORD=${{ secrets.DB }} PASSWORD=<your password> PASSWORD=",
        "PASSWORD=changeme PASSWORD=******** PASSWORD=%s API_KEY=YOUR_API_KEY_1 PASSWORD=password",
        "password = os.environ['DB']; connect(password=settings.db_password, token=read_token2())",
        "connect(user=name, password=db_password)",
        "password: required. The password: whatever the operator chose.",
        "token: ghp_" + "x" * 36 + " and AKIAIOSFODNN7EXAMPLE",
        "Authorization: Bearer $TOKEN, Bearer <token>, or bearer authentication/authorisation",
        "postgres://user:password@host postgres://postgres:postgres@db http://host:8080/a@b",
        "git@host:org/app.git ssh://git@host:22/app http://localhost:3000?to=a@b.org",
        "secret: /run/secrets/db2_password max_tokens=4096 token_type: bearer",
        "passwd: fix the prompt\ntoken: handle UTF-8",
    ],
)
def test_ids_placeholders_code_and_prose_are_left_alone(text):
    assert secrets.masked(text) == text
