"""Tells from a command's words whether it tests, builds, lints, commits or pushes."""

from collections.abc import Sequence
from typing import Literal

from passdown.shell.steps import operands_of
from passdown.text.patterns import lazy

CheckKind = Literal["test", "build", "lint", "commit", "push"]


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(*, test: str, build: str, lint: str) -> dict[str, CheckKind]:
    names: dict[CheckKind, str] = {"test": test, "build": build, "lint": lint}
    return {name: kind for kind, text in names.items() for name in text.split()}


_TOOLS = _table(
    test="pytest py.test unittest nose2 tox nox jest vitest mocha ava karma rspec phpunit pest ctest bats gotestsum "
    "ginkgo behave cucumber busted prove jasmine Invoke-Pester",
    build="tsc vue-tsc tsgo webpack esbuild rollup tsup ninja msbuild javac rustc gcc g++ clang clang++ sphinx-build",
    lint="ruff flake8 pylint mypy pyright basedpyright ty pyrefly bandit eslint biome oxlint stylelint markdownlint "
    "markdownlint-cli2 commitlint golangci-lint staticcheck rubocop standardrb shellcheck hadolint yamllint actionlint "
    "phpstan psalm phpcs swiftlint ktlint detekt clang-tidy cppcheck tflint luacheck svelte-check pre-commit "
    "lint-imports sqlfluff",
)
# These rewrite files, and check only when asked to.
_FORMATTERS = _names("black isort prettier rustfmt clang-format")
# The first word of a task's name that is here says what it does: `test:ci`, `build-web`, `assembleDebug`.
_TASKS = _table(
    test="test tests spec specs e2e nextest unittest pytest jest vitest rspec check verify coverage",
    build="build compile assemble package",
    lint="lint vet clippy credo dialyzer typecheck types tsc analyze analyse eslint mypy ruff rubocop ktlint detekt",
)
_RUNNERS = _names(
    "npm pnpm yarn bun deno make gmake just task mise rake rails mix go cargo dotnet mvn mvnw gradle gradlew sbt swift "
    "xcodebuild flutter dart zig bazel bazelisk stack cabal lein dune composer turbo nx lerna moon rush tuist ng next "
    "vite astro nuxt playwright cypress hatch pdm poe pixi invoke meson forge mkdocs manage.py artisan docker"
)
# These take one task, and pass the other words to it.
_ONE_TASK = _names("npm pnpm yarn bun deno mise mix go cargo dotnet docker composer swift zig dart flutter")
_WRAPPERS = _names(
    "time timeout gtimeout env sudo nice nohup command exec stdbuf xvfb-run rtk npx bunx pnpx uvx if ! bash sh zsh php "
    "ruby py"
)
# These can start another program: `uv run pytest`.
_LAUNCHERS = _names("uv poetry pipenv pdm hatch pixi rye bundle coverage conda npm pnpm yarn bun mise")
_TAKES_VALUE = _names(
    "-C -c -f -F -p -w -n --filter --prefix --cwd --dir --directory --project --package --with --extra --group "
    "--python --workspace workspace --manifest-path --git-dir --work-tree -pl -scheme -project -workspace -destination "
    "-configuration"
)
_NO_CHECK = _names("--help --version --dry-run --collect-only --co --list --listTests --watch --init")
# Subcommands of a tool that check nothing: `pre-commit install`.
_OTHER_USES = _names("version help install init linters cache clean rule config autoupdate watch")
_NOT_A_TASK = _names("watch dev serve install clean setup deps update seed db")
_SCRIPT = lazy(r"(?:run[-_]?)?(test|lint|build|check)s?(?:[-_]all)?(?:\.(?:sh|bash|ps1|py))?")  # run-tests.sh
_PYTHON = lazy(r"python[\d.]*")  # python3.12
_SETTING = lazy(r"[A-Za-z_]\w*=|[-+\d]")  # CI=1, -q, +nightly, 60
_NAME_PART = lazy(r"[A-Z]?[a-z\d]+")  # `test` and `Debug` in testDebug
# The tasks whose names do not say what they do.
_ODD_TASKS: dict[tuple[str, str], CheckKind] = {
    ("cargo", "check"): "build",
    ("mvn", "install"): "build",
    ("make", "all"): "build",
    ("deno", "check"): "lint",
    ("cypress", "run"): "test",
}
_WORD_BREAKS = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))
_CUES = frozenset(
    name.encode().translate(_WORD_BREAKS).split()[-1]
    for name in (*_TOOLS, *_FORMATTERS, *_TASKS, "commit", "push", "make", "gmake", "gradle", "gradlew", "mvn", "mvnw")
) | {b"xcodebuild", b"cypress", b"runtests"}


def cue_words(line: str) -> list[bytes]:
    """The line's runs of letters and digits, which are found many times faster than its commands."""
    return line.encode(errors="replace").translate(_WORD_BREAKS).split()


def may_check(words: list[bytes]) -> bool:
    """Whether a line with these `cue_words` can hold a check. Most cannot, and are read no further."""
    return not _CUES.isdisjoint(words)


def kinds_of(words: Sequence[str]) -> tuple[CheckKind, ...]:
    """What one command checks. `make lint test` does two things."""
    if not _NO_CHECK.isdisjoint(words):
        return ()
    words = _unwrapped(words)
    if not words:
        return ()
    program, arguments = _program(words[0]), words[1:]
    first = next(iter(_operands(arguments)), "")
    if (program, first) == ("git", "commit"):
        return ("commit",)
    if (program, first) == ("git", "push") and "--delete" not in arguments:
        return ("push",)
    if program in _FORMATTERS or (program in ("ruff", "biome", "cargo", "mix") and first in ("fmt", "format")):
        return ("lint",) if any(word.startswith("--check") for word in arguments) else ()
    if program in _TOOLS:
        return () if arguments and arguments[0] in _OTHER_USES else (_TOOLS[program],)
    if program in _RUNNERS:
        return _tasks(program, _operands(arguments))
    if program in ("node", "cmake"):
        return ("test",) if "--test" in arguments else ("build",) if "--build" in arguments else ()
    # A bare `test` is the shell's own.
    script = _SCRIPT.fullmatch(program) if "/" in words[0] or "." in program else None
    return (_TASKS[script[1]],) if script else ()


def _program(word: str) -> str:
    return word.strip("\"'").replace("\\", "/").rpartition("/")[2].partition("@")[0].removesuffix(".exe")


def _unwrapped(words: Sequence[str]) -> Sequence[str]:
    """The command without what only starts it: `CI=1 timeout 60 uv run python -m pytest -x` is `pytest -x`."""
    index = 0
    while index < min(len(words), 30):
        word = words[index]
        program = _program(word)
        if word in ("-c", "-v"):
            return ()  # A script to interpret, or a question about a program.
        if word in _TAKES_VALUE:
            index += 2
        elif _SETTING.match(word) or program in _WRAPPERS or _PYTHON.fullmatch(program):
            index += 1
        elif launched := _launched(program, words[index + 1 : index + 12]):
            index += launched
        else:
            return words[index:]
    return ()


def _launched(program: str, arguments: Sequence[str]) -> int:
    """How many words stand before the command that this one starts, or 0 if it starts none."""
    if program in ("docker", "docker-compose", "podman") and {"exec", "run"} & set(arguments[:2]):
        return next((at for at, word in enumerate(arguments, 1) if word in _TOOLS or word in _RUNNERS), 0)
    if program not in _LAUNCHERS:
        return 0
    for operand in _operands(arguments)[:2]:
        name = _program(operand)
        if name in _TOOLS or name in _RUNNERS or name in _FORMATTERS or _PYTHON.fullmatch(name):
            return arguments.index(operand) + 1
        if operand not in ("run", "exec", "dlx", "x"):
            break
    return 0


def _operands(arguments: Sequence[str]) -> list[str]:
    return [w for w in operands_of(arguments, _TAKES_VALUE) if w not in _TAKES_VALUE and not _SETTING.match(w)]


def _tasks(runner: str, names: list[str]) -> tuple[CheckKind, ...]:
    if not names:
        return ("build",) if runner in ("make", "gmake", "xcodebuild") else ()
    if odd := _ODD_TASKS.get((runner, names[0])):
        return (odd,)
    if names[0] in ("run", "run-script", "task", "compose") and runner not in ("go", "cargo", "dotnet", "mix", "bazel"):
        names = [] if (runner, names[0]) == ("docker", "run") else names[1:]
    found = (_task(name) for name in (names[:1] if runner in _ONE_TASK else names[:6]))
    return tuple(dict.fromkeys(kind for kind in found if kind))


def _task(name: str) -> CheckKind | None:
    parts = [part.lower() for part in _NAME_PART.findall(name[:80])]
    if "/" in name or "." in name or not _NOT_A_TASK.isdisjoint(parts):
        return None
    if "check" in parts and not {"type", "types", "format", "fmt", "style"}.isdisjoint(parts):
        return "lint"
    return next((_TASKS[part] for part in parts if part in _TASKS), None)
