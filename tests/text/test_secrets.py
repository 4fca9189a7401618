"""Every secret here is made up. In a shape, ⟦ and ⟧ mark what must be masked, and nothing else may change."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.text.display import harmless
from passdown.text.secrets.masking import MASK, masked

KEY = "q7Zp2Lk9Xw4Rt8Vb3Nm6Yc1Hd5"
HEX = "9c1e47b0" + "d35a86f2" * 3
WORD = "Heron" + "Pond77"
UUID = "123e4567-e89b-12d3-a456-426614174000"
BEGIN, END = (f"-----{edge} RSA PRIVATE " + "KEY-----" for edge in ("BEGIN", "END"))

SHAPES = [
    # The environment.
    "DB_PASSWORD=⟦swordfish⟧ make test",
    "export SMTP_PASS=⟦swordfish⟧",
    "PGPASSWORD=⟦postgres⟧ psql -h db",
    "POSTGRES_PASSWORD=⟦password⟧",
    f"DB_PASSWORD_STAGING=⟦{WORD}⟧, as before",
    f"SECRET_KEY_BASE=⟦{HEX}⟧",
    f"MAPS_KEY=⟦{HEX}⟧",
    f"HEROKU_API_KEY=⟦{UUID}⟧",
    f"MYSQL_PWD=⟦a,b;c&d#{WORD}⟧ mysql",
    "ADMIN_PASSWORD='⟦open the gate⟧' ./run",
    f"ADMIN_PASSWORD='⟦${WORD}⟧'",
    f'ADMIN_PASSWORD="⟦it\\"s {WORD}⟧"',
    f"ADMIN_PASSWORD=⟦${WORD}⟧",
    f"set `API_TOKEN=⟦{WORD}⟧` first",
    f'$env:API_KEY = "⟦{WORD}⟧"',
    f"ENV DB_PASSWORD ⟦{WORD}⟧",
    "DB_PASSWORD=⟦pässwörd⟧\nDB_HOST=db\n",
    f"API_TOKEN=⟦{'ab1' * 400}⟧ next",
    # Files and code.
    "db:\n  password: ⟦swordfish⟧\n  host: db",
    "db: password: ⟦swordfish⟧ host: db",
    f"password: |\n  ⟦{WORD}⟧\nuser: app",
    f"- name: DB_PASSWORD\n  value: ⟦{WORD}⟧",
    '{"api_key": "⟦open sesame⟧", "user": "app"}',
    f'{{"clientSecret":"⟦{WORD}⟧"}}',
    f'"{{\\"password\\":\\"⟦{WORD}⟧\\"}}"',
    'password = "⟦swordfish⟧"',
    f'password: str = "⟦{WORD}⟧"',
    f"'password' => '⟦{WORD}⟧',",
    f'os.environ["API_KEY"] = "⟦{WORD}⟧"',
    f"define('DB_PASSWORD', '⟦{WORD}⟧');",
    f"spring.datasource.password=⟦{WORD}⟧",
    f"aws_secret_access_key = ⟦{KEY}/{KEY[:13]}⟧",
    f"//registry.example.com/:_authToken=⟦{UUID}⟧",
    "<password>⟦swordfish⟧</password>",
    f'<add key="ApiKey" value="⟦{WORD}⟧" />',
    f"| password | ⟦{WORD}⟧ |",
    f"**Password:** ⟦{WORD}⟧",
    f"machine example.com login app password ⟦{WORD}⟧",
    "CREATE USER app WITH PASSWORD '⟦swordfish⟧';",
    "CREATE USER app IDENTIFIED BY '⟦swordfish⟧';",
    # Headers and addresses.
    f'curl -H "Authorization: Bearer ⟦{WORD}⟧" https://example.com',
    f"Authorization: Bearer ⟦{UUID}⟧",
    "Authorization: Basic ⟦YXBwOnN3b3JkZmlzaA==⟧",
    f'{{"Authorization": "Token ⟦{HEX}⟧"}}',
    f"X-Api-Key: ⟦{HEX}⟧",
    f"Cookie: theme=dark; sid=⟦{HEX}⟧; lang=en",
    "postgres://app:⟦p4ss⟧@db/main",
    f"redis://:⟦p@{WORD}⟧@cache:6379/0",
    f"amqp://app:⟦a/{WORD}⟧@queue",
    f"https://⟦{HEX}⟧@errors.example.com/4",
    f"app:⟦{WORD}⟧@tcp(db:3306)/main",
    f"Server=db;User Id=app;Password=⟦{WORD}⟧;Encrypt=true",
    f"AccountName=app;AccountKey=⟦{KEY}+{KEY}==⟧;EndpointSuffix=example.net",
    f"https://example.com/feed?access_token=⟦{WORD}⟧&page=2",
    f"https://example.com/blob?sv=2024&sig=⟦{KEY}%3D⟧",
    "https://hooks.slack" + f".com/services/⟦T0000/B0000/{KEY}⟧",
    "https://discord" + f".com/api/webhooks/⟦1234567890/{KEY}⟧",
    f"https://api.telegram.org/bot123456789:⟦AA{KEY}abcdefg⟧/getMe",
    # Commands.
    "mysqldump -h db -u app -p⟦swordfish⟧ ledger",
    "mysql -u app \\\n  -p'⟦open the gate⟧' ledger",
    "curl -s -u app:⟦swordfish⟧ https://example.com",
    f"curl https://example.com --user 'app:⟦{WORD}⟧'",
    "sshpass -p ⟦swordfish⟧ ssh -p 22 app@host",
    f"docker login -u app -p ⟦{WORD}⟧ registry.example.com",
    f"redis-cli -h cache -a ⟦{WORD}⟧ ping",
    f"sqlcmd -S db -U sa -P '⟦{WORD}⟧'",
    f"openssl pkcs12 -passin pass:⟦{WORD}⟧",
    "echo ⟦swordfish⟧ | sudo -S reboot",
    "deploy --token ⟦abc123def⟧",
    "deploy --password=⟦swordfish⟧ --now",
    "deploy --password ⟦swordfish⟧ --now",
    f"kubectl create secret generic db --from-literal=password=⟦{WORD}⟧",
    # Vendors, and random text on its own.
    *(f"use ⟦{prefix}{KEY}⟧." for prefix in ("sk-ant-", "ghp_", "sk_live_", "xoxb-1-", "glpat-", "AIza", "SG.", "")),
    *(f"use ⟦{prefix}{HEX}⟧ here" for prefix in ("shpat_", "dop_v1_", "key-", "SK", "hf_", "sk-")),
    "id ⟦AKIA" + "A1" * 8 + "⟧",
    "jwt ⟦eyJhbGciOiJub25l.eyJzdWIiOiJ4In0.abc⟧",
    f"⟦{BEGIN}⟧\n⟦abc⟧\n⟦{END}⟧ ok",
    f'"private_key": "⟦{BEGIN}\\n{KEY}\\n{END}⟧\\n"',
    f"⟦{BEGIN}⟧\n⟦{KEY}⟧\nThen deploy it",
    # Sentences.
    "the password is ⟦hunter22⟧.",
    "The password is ⟦swordfish⟧.",
    f"my password is: ⟦{WORD}⟧ and it fails",
    f"The password for the staging database is ⟦{WORD}⟧, I think",
    f"I changed the password to ⟦{WORD}⟧ today",
    f"log in with password ⟦{WORD}⟧",
    'the passphrase is "⟦correct horse battery⟧"',
    "Log in with this password:\n⟦swordfish⟧",
    f"use ⟦{WORD}⟧ as the password",
    f"log in with the credentials admin / ⟦{WORD}⟧",
    f"the API key is ⟦{HEX}⟧",
    f"here is the key: ⟦{HEX}⟧",
    "the passcode is ⟦483920⟧",
    "密码是⟦hunter22⟧，请登录",
    "パスワードは⟦hunter22⟧です",
    f"Das Passwort ist ⟦{WORD}⟧.",
    f"пароль: ⟦{WORD}⟧",
    f"Password (staging): ⟦{WORD}⟧",
    f"password -> ⟦{WORD}⟧",
    # Set apart.
    "The password is\n```\n⟦swordfish⟧\n```\nThen deploy",
    f"The password for the database is:\n\n```text\n⟦{WORD}⟧\n```",
    f"Use this password\n~~~\n⟦{WORD}⟧\n~~~",
    f"the password is ```⟦{WORD}⟧```",
    f"Here is the API key:\n  ```\n  ⟦{HEX}⟧\n  ```",
    f"the password is **⟦{WORD}⟧**, as before",
    f"my password:\n> ⟦{WORD}⟧",
    # Tables.
    f"| User | Password | Role |\n|---|---|---|\n| bob | ⟦swordfish⟧ | admin |\n| eve | `⟦{WORD}⟧` | none |",
    f"| User | Password |\n| bob | ⟦{WORD}⟧ |\n\n| Host | Rack |\n| db | b1c2d3e |",
    f" host | db_password \n------+------\n db1  | ⟦{WORD}⟧\n db2  | (none)",
    f"| Service | **API key** |\n|:--|:--|\n| maps | ⟦{HEX}⟧ |\n| mail | ask Kim |",
    f'email,password,age\nbob@example.com,⟦swordfish⟧,31\n"eve@example.com","⟦{WORD}⟧",40',
    f"user\tpass\nbob\t⟦{WORD}⟧",
    f"USER     PASSWORD       SHELL\nbob      ⟦{WORD}⟧    bash",
    # Beside a user.
    f"Staging is admin / ⟦{WORD}⟧.",
    "try `root` / `⟦hunter22⟧` there",
    f"(admin/⟦{WORD}⟧) or admin:⟦{WORD}⟧",
    f"sign in as kim / ⟦{WORD}⟧",
    f"user/pass: kim/⟦{WORD}⟧",
    f"kim@example.com / ⟦{WORD}⟧",
    "db.example.com:5432:shop:app:⟦swordfish⟧\n*:*:*:postgres:⟦a\\:b7c⟧",
    f"echo 'localhost:5432:*:app:⟦{WORD}⟧' >> ~/.pgpass",
    "machine example.com\n  login app\n  password ⟦swordfish⟧",
    "echo 'app:⟦swordfish⟧' | sudo chpasswd",
]

ORDINARY = [
    "the token is expired, so count the token usage",
    "The password is wrong. The password is required. The password is case-sensitive.",
    "Password: at least 12 characters, hashed with argon2id",
    "Reset password: the user gets a link",
    "the password is sha256-hashed and the token is base64",
    "The token is 256-bit and the key is RS256.",
    "Move the password to 1Password and the token to Keychain.",
    "tests pass: 128 passed, 0 failed",
    "second pass: cleanup",
    "max_tokens=4096 TOKEN_LIMIT=200000 PASSWORD_MIN_LENGTH=12 token_type=bearer",
    "TOKEN=$CI_TOKEN PASSWORD=${DB_PASSWORD} API_KEY=<your key> SECRET=your-secret-here API_TOKEN=...",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "DB_PASSWORD=\nDB_HOST=db",
    "DB_PASSWORD_FILE=/run/secrets/db PWD=/home/dev SSH_KEY=~/.ssh/id_ed25519",
    "CACHE_KEY=invoices_v2 PRIMARY_KEY=id key=value sort_key=created_at",
    "def login(user: str, password: str, token: Token | None = None) -> None:",
    "connect(password=password, api_key=settings.api_key, token=tok)",
    'password = os.environ["DB_PASSWORD"]\ntoken = await fetch_token(user)\nsecret = sha256(seed)',
    "const apiKey = process.env.API_KEY;\ninterface Login { password: string; token?: string }",
    'token.kind = "word"; self.password = user_input; privateKey: Uint8Array; isGitHookInstalledInGitDir(dir)',
    "| Needs auth | **real, ~8** | PASS: 0.3<=chi2, XDP_PASS=2/XDP_DROP=1",
    "let signing_key = ed25519_dalek::SigningKey::generate(&mut rng);",
    "if password == other or token != last:",
    '{"password": "Enter your password", "token": "identifier", "key": "name"}',
    '<input type="password" name="password" key={item.id}>',
    "Authorization: Bearer <token>, or Bearer $TOKEN; basic authentication is off",
    "postgres://user:password@localhost:5432/db and postgres://app:${PASS}@db",
    "http://localhost:5173/login and http://localhost:3000/@vite/client and ssh://git@example.com:22/app.git",
    f"https://docs.example.com/document/d/{KEY}/edit?tab=t.0",
    f"/var/folders/zz/{KEY}/T/out.txt",
    "docs/plans/2026-02-04-export-v2-rounding.md src/auth/token.ts:42 src/auth/password_reset_v2.py",
    "TestExportInvoices_RoundsHalfUp2Places useOAuth2TokenRefreshV3Handler sk-learn-migration-2024",
    f"commit {HEX}1a2b3c4d, md5 {HEX}, sha256:{HEX}{HEX}, 0x{HEX}",
    f"the row with key {UUID}, login {UUID}, and commit {HEX} for the token refresh",
    f"session {UUID} and toolu_01{KEY} and request id: {KEY}",
    f'"integrity": "sha512-{KEY}+{KEY}=="',
    "mkdir -p build && docker run -p 8080:80 -u 1000:1000 app && mysql -u app -p ledger && ssh -p2222 host",
    "use the --password flag, or --password-stdin",
    f"A key begins with {BEGIN} and must never be logged.",
    "密码是必填项，令牌过期后重新登录",
    "The password is **required**, and the password is **never** logged.",
    "Hash the password:\n```python\nhash = argon2(password)\n```\nThe password is\n```\n$DB_PASSWORD\n```",
    "| Field | Type |\n|---|---|\n| password | varchar(255) |\n| email | varchar(320) |\n| age | int64 |",
    "| user_id | bigint |\n| password | text |\n| created_at | timestamp |\n| sha256sum | char64x |",
    "| Login | Password | Token |\n|---|---|---|\n| SSO | no | gray-100 |\n| Local | required | 15min |",
    "def connect(\n    user, password,\n    host, port2x,\n):",
    "Store the user, password\nand then, nothing",
    "roles: admin / editor / viewer, test / staging2, admin/page2, postgres:16alpine, git@example.com:Team7",
    "hostname:port:database:username:password, a.rs:1204:5:warning:unused, 2001:1234:abcd:ef01:2345:6789",
]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape[:40])
def test_a_secret_is_masked_and_the_words_around_it_stay(shape):
    safe = re.sub("⟦.*?⟧", MASK, shape)
    assert masked(re.sub("[⟦⟧]", "", shape)) == safe
    assert masked(safe) == safe


@pytest.mark.parametrize("text", ORDINARY, ids=lambda text: text[:40])
def test_ordinary_text_stays_as_it_is(text):
    assert masked(text) == text


@pytest.mark.parametrize("escape", ["\x1b[1;32m", "\x1b(B\x1b[m", "\x9b0m", "\x1b]8;;https://example.com\x07"])
def test_a_terminals_escapes_hide_no_secret(escape):
    text = f"{escape}DB_PASSWORD{escape}={escape}{WORD}{escape}\r\nuse {escape}ghp_{escape}{KEY}"
    assert masked(text) == f"DB_PASSWORD={MASK}\nuse {MASK}"


def test_a_long_message_is_masked_to_its_end():
    message = "\n\n".join([*ORDINARY, *SHAPES] * 5)
    assert masked(re.sub("[⟦⟧]", "", message)) == re.sub("⟦.*?⟧", MASK, message)


@given(st.lists(st.sampled_from([*"\n\r '\"=:\\", BEGIN, END, KEY, WORD, "password", "mysql -p", "://", "@"])))
def test_the_lines_stay(pieces):
    text = "".join(pieces)
    assert masked(text).count("\n") == harmless(text).count("\n")
