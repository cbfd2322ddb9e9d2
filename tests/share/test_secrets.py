"""What counts as a secret, and what must stay readable."""

import base64
import json
import random

import pytest

from resumo.settings import Redact
from resumo.share.redact.records import Redaction
from support.secrets import development_set, fill, github_token, leaked


def redact(*values, **settings):
    redaction = Redaction(Redact(**settings), [], keep_images=True)
    return [json.loads(line)["v"] for line in redaction.lines(({"v": value} for value in values), [])]


def made_up(template):
    return fill("", template, random.Random(1))


@pytest.mark.parametrize("seed", range(3))
def test_each_kind_of_secret_is_removed_on_its_own_evidence(seed):
    secrets = development_set(seed)
    texts = redact(*(planted.text for planted in secrets))
    assert [planted.kind for planted, text in zip(secrets, texts, strict=True) if leaked(planted, text)] == []


ORDINARY = [
    "token = get_token()",
    "const token = await getToken(user);",
    "password = request.form['password']",
    "        self.password = password",
    "def connect(self, password: bytes, pwd=None):",
    "client = Client(api_key=api_key, secret=secret)",
    "apiKey: process.env.OPENAI_API_KEY,",
    "api_key = os.environ['ANTHROPIC_API_KEY']",
    "interface Login { password: string; token?: string }",
    "    password: SecretStr",
    "let apiKey=options?.apiKey,payload=body;",
    "max_tokens=4096, inputTokens: 123456789",
    "if (key === 'escape' || token.type === 'paragraph') {}",
    "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "sha256:2c26b46b68ffc68ff99b453c1d30413413422d706483bfa0f98a5e886266e7ae",
    '"integrity": "sha512-XI5MPzVNApjAyhQzphX8BkmKsKUxD4LdyK24iZeQGinBN9yTQT3bFlCBy/aVx2HrNcqQGsdot8g=="',
    "session: 031d3ab5-1e7f-4e55-8e54-10ebd73d1a8d",
    "toolu_01A09q90qw90lq917835lq9XbT",
    "export API_KEY=your-api-key-here",
    "API_KEY=\nDB_PASSWORD=\nDEBUG=true",
    'curl -H "Authorization: Bearer $TOKEN" https://example.com',
    "headers = {'Authorization': f'Bearer {token}'}",
    "password: ${{ secrets.DB_PASSWORD }}",
    "postgres://user:password@localhost/db and http://localhost:3000/@scope/name",
    "git@github.com:someone/project.git",
    "PWD=/srv/app\nSSH_AUTH_SOCK=/run/agent.sock\nGOOGLE_APPLICATION_CREDENTIALS=/etc/key.json",
    '{"password": "Enter your password", "credentials": "include"}',
    "The password is required, and the token was refreshed.",
    "key: npm-linux-x64-4f2a9c1be07d43a8b6c5d2e1f0a9b8c7",
    'sql.Open("mysql", "user:password@tcp(db)/app"), Sprintf("%s:%s@tcp(%s)/app", user, pass, host)',
    'passwords: { title: "Passwords", file: "db1.txt" }, password: { value: "", type: "text" }',
    "pass: 12, fail: 0",
    "mkdir -p build && docker run -p 3306:3306 mysql",
    "if line.startswith('-----BEGIN PRIVATE KEY-----'):\n    parse_the_remaining_lines(reader)",
    "task-runner-with-a-long-name and AbstractSingletonProxyFactoryBeanDefinitionParser",
]


def test_ordinary_code_and_output_stay_as_they_are():
    assert redact(*ORDINARY) == ORDINARY


def test_the_text_around_a_secret_stays():
    planted = made_up("DB_USER=app\nDB_PASSWORD=«w4»\nURL=postgres://app:«l12»@db/app")
    expected = (
        "DB_USER=app\nDB_PASSWORD=[REDACTED-password-1]\nURL=postgres://app:[REDACTED-url-password-1]@db/app"
    )
    assert redact(planted.text) == [expected]


def test_a_secret_found_late_is_removed_from_what_came_before_under_one_name():
    filler = [f"{number} " * 20_000 for number in range(30)]
    first, *_, last = redact("try marzipan next", *filler, "DB_PASSWORD=marzipan")
    assert (first, last) == ("try [REDACTED-password-1] next", "DB_PASSWORD=[REDACTED-password-1]")


def test_copies_in_other_spellings_are_removed():
    password = "tr0ub/dor&3"
    copies = [
        "tr0ub%2Fdor%263",
        base64.b64encode(password.encode()).decode(),
        f"\x1b[31mtr0\x1b[0m{password[3:]}",
    ]
    assert redact(f"PASSWORD='{password}'", *copies)[1:] == ["[REDACTED-password-1]"] * 3


def test_any_fifteen_characters_of_a_known_token_are_removed():
    token = github_token()
    parts = [token[start : start + 15] for start in range(4, len(token) - 14)]
    assert set(redact(token, *parts)) == {"[REDACTED-github-pat-1]"}


def test_a_weak_password_goes_only_where_it_is_a_password():
    texts = redact(
        "postgres://postgres:postgres@db", "PASSWORD=admin, then PASSWORD=admins", "the admin runs postgres"
    )
    assert texts[0] == "postgres://postgres:[REDACTED-url-password-1]@db"
    assert "admin" not in texts[1]
    assert texts[2] == "the admin runs postgres"


@pytest.mark.parametrize(
    ("setting", "elsewhere"),
    [("MYSQL_PASSWORD: wordpress", "image: wordpress:6"), ('{ password: "Passwort" }', "Das Passwort fehlt")],
)
def test_a_products_default_and_a_forms_label_go_only_where_they_stand_as_a_password(setting, elsewhere):
    first, second = redact(setting, elsewhere)
    assert ("[REDACTED-password-1]" in first, second) == (True, elsewhere)


def test_a_placeholder_from_an_earlier_share_is_not_given_to_another_secret():
    assert redact({"password": "m4r"}, "PASSWORD=marzipan", "was [REDACTED-password-1]") == [
        {"password": "[REDACTED-password-2]"},
        "PASSWORD=[REDACTED-password-3]",
        "was [REDACTED-password-1]",
    ]


def test_a_word_is_not_removed_from_inside_a_longer_word():
    assert redact("PASSWORD=winter", "wintergreen, winter")[1] == "wintergreen, [REDACTED-password-1]"


@pytest.mark.parametrize(
    "value",
    [
        {"password": "marzipan"},
        {"password": "m4r"},
        {"password": 8675309},
        {"env": [{"name": "API_KEY", "value": "marzipan"}]},
        {"headers": {"Authorization": "Bearer marzipan42", "Cookie": "sid=marzipan77"}},
        {"password": {"value": "m4r"}},
        {"secrets": {"db": "marzipan42"}},
        {"Name": "/prod/db/password", "Type": "SecureString", "Value": "marzipan"},
        ["deploy", "--password", "marzipan"],
    ],
)
def test_a_field_is_judged_by_its_name(value):
    text = json.dumps(redact(value))
    assert "REDACTED" in text
    assert not any(secret in text for secret in ("marzipan", "m4r", "8675309"))


def test_values_of_secret_looking_environment_variables_are_removed(monkeypatch):
    monkeypatch.setenv("ACME_KEY", "plain-looking-words")
    monkeypatch.setenv("DATABASE_URL", "postgres://app:marzipan@db/app")
    monkeypatch.setenv("EDITOR", "emacsclient")
    monkeypatch.setenv("TOKENIZERS_PARALLELISM", "disabled")
    assert redact("plain-looking-words marzipan emacsclient disabled") == [
        "[REDACTED-environment-1] [REDACTED-url-password-1] emacsclient disabled"
    ]


def test_settings_add_patterns_and_allow_values():
    token = github_token()
    texts = redact(
        "see ACME-7, ACME-12", token, "PASSWORD=marzipan", patterns=(r"ACME-\d+",), allow=(token, "marzipan")
    )
    assert texts == ["see [REDACTED-custom-1], [REDACTED-custom-2]", token, "PASSWORD=marzipan"]


def test_a_password_need_not_be_ascii():
    assert redact("PASSWORD=ひみつのことば", "password: größe", "it is ひみつのことば")[1:] == [
        "password: [REDACTED-password-2]",
        "it is [REDACTED-password-1]",
    ]


def test_a_limit_that_falls_inside_a_character_does_no_harm():
    (text,) = redact(f'password = "{"語" * 2000}"')
    assert text.startswith('password = "[REDACTED-password-1]')


def test_redacting_twice_changes_nothing():
    once = redact(*(planted.text for planted in development_set()))
    assert redact(*once) == once


def test_any_text_survives_and_a_token_in_it_does_not():
    rng = random.Random(7)
    scraps = [
        *"\"'\\\n\0\x1e=:@ {}é語\ud83d",
        "\x1b[0m",
        "\\n",
        "password",
        "token=",
        "://",
        "Bearer ",
        "abc123",
        "%ff",
    ]
    scraps += ["-----BEGIN PRIVATE KEY-----", "Authorization: Basic ", "curl -u a:", "Cookie: a="]

    def noise():
        return "".join(rng.choices(scraps, k=rng.randrange(12)))

    texts = redact(*(noise() + github_token(seed) + noise() for seed in range(1500)))
    assert [text for seed, text in enumerate(texts) if github_token(seed)[4:20] in text] == []
