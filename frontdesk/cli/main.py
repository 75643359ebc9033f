"""The `frontdesk` command: global options, the table of commands, and exit statuses."""

import io
import signal
import sys
from importlib import import_module
from typing import Any

import click
from click.shell_completion import get_completion_class

from common.errors import InputError
from common.names import unknown
from frontdesk.cli import terminal
from frontdesk.cli.app import App, chat_options, path_option

# Imported only when they run, so that no command pays for another's libraries.
COMMANDS = {
    "ask": "frontdesk.cli.commands.ask:ask",
    "route": "frontdesk.cli.commands.route:route",
    "init": "frontdesk.cli.commands.tuning:init",
    "lint": "frontdesk.cli.commands.lint:lint",
    "calibrate": "frontdesk.cli.commands.tuning:calibrate",
    "holdout": "frontdesk.cli.commands.tuning:holdout",
    "report": "frontdesk.cli.commands.history:report",
    "history": "frontdesk.cli.commands.history:history",
    "replay": "frontdesk.cli.commands.history:replay",
    "review": "frontdesk.cli.commands.review:review",
    "learn": "frontdesk.cli.commands.learn:learn",
    "teach": "frontdesk.cli.commands.teach:teach",
    "chats": "frontdesk.cli.commands.chats:chats",
    "new": "frontdesk.cli.commands.new:new",
    "knowledge": "frontdesk.cli.commands.knowledge:knowledge",
    "run": "frontdesk.cli.commands.run:run",
    "runs": "frontdesk.cli.commands.run:runs",
    "serve": "frontdesk.cli.commands.serve:serve",
    "serve-mcp": "frontdesk.cli.commands.serve:serve_mcp",
    "token": "frontdesk.cli.commands.history:token",
    "doctor": "frontdesk.cli.commands.doctor:doctor",
    "completion": "frontdesk.cli.main:completion",
}
ALIASES = {"find": "route"}


class _Frontdesk(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if not (target := COMMANDS.get(ALIASES.get(cmd_name, cmd_name))):
            return None
        module, name = target.split(":")
        command: click.Command = getattr(import_module(module), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS | ALIASES and not ctx.resilient_parsing:
            message = unknown("command", terminal.clean(args[0]), COMMANDS)
            ctx.fail(f'{message}\nTo ask a question: frontdesk ask "…"')
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            terminal.note("\nInterrupted.")
            ctx.exit(130)
        except click.NoSuchOption as error:
            if any(error.option_name in option.opts for option in self.params):
                name = error.option_name
                hint = f"{name} goes before the command: frontdesk {name} …"
                raise click.UsageError(hint, ctx) from error
            raise
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            if ctx.params["debug"]:
                raise
            terminal.error(error)
            ctx.exit(2 if isinstance(error, InputError) else 1)


@click.group(
    "frontdesk",
    cls=_Frontdesk,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@path_option("--config", help="Settings file.")
@path_option("--routes", help="Use these routes in place of the specialists' own.")
@click.option("--model", metavar="NAME", help="A model from the settings, or a GGUF file.")
@chat_options
@click.option("--debug", is_flag=True, help="Show tracebacks.")
@click.version_option(package_name="frontdesk")
@click.pass_context
def frontdesk(ctx: click.Context, /, chat: str | None, resume: bool, **options: Any) -> None:
    """Chat with specialists. A router picks one for each query, and says why.

    With no command, opens the REPL. With piped input, answers one query a line.
    """
    app = ctx.obj = App(**options)
    ctx.call_on_close(app.close)
    if ctx.invoked_subcommand is None:
        from frontdesk.cli.repl.loop import run

        ctx.exit(run(app, app.open_chat(chat, resume)))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands in your shell.

    \b
    bash, zsh:  eval "$(frontdesk completion bash)"   in your .bashrc or .zshrc
    fish:       frontdesk completion fish | source
    """
    completer = get_completion_class(shell)
    assert completer
    script = completer(ctx.find_root().command, {}, "frontdesk", "_FRONTDESK_COMPLETE")
    terminal.result(script.source())


def main() -> None:
    # Invalid bytes and lone surrogates are replaced here, so no other code meets them.
    for stream, encoding in (sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    # Exit cleanly on a signal, so that child processes are stopped too.
    for ending in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as it is under nohup
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    # On Windows click would expand $MY_API_KEY, %PATH% and * inside a question.
    frontdesk(prog_name="frontdesk", windows_expand_args=False)
