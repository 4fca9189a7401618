"""Serving one event: once, however many copies of the hook run, and with a line in the log."""

from passdown.hooks.run import log
from passdown.hooks.run.answer import Answer, output_for, print_output
from passdown.hooks.run.copies import locked
from passdown.hooks.run.hook_input import HookInput
from passdown.hooks.run.pins import pins_answer
from passdown.hooks.run.relay import Relay


def serve(given: HookInput, relay: Relay, deadline: float, *, as_json: bool) -> None:
    """The deadline is by `time.monotonic()`."""
    answer = pins_answer(given) if given.starts_agent and not given.has_work else Answer()
    if not (given.has_work or answer.line or relay.unarchived()):
        return
    with locked(given, relay) as lock:
        if lock.is_copy():
            if as_json:
                print_output(output_for(given, "", lock.take_unshown(), as_json=True))
            return
        relay.follow_clear()

        def deliver(best: Answer) -> None:
            announced = (
                given.has_work and given.starts_agent and (bool(relay.cleared) or lock.last.event == "PreCompact")
            )
            lock.served("" if as_json else best.line, announced=announced)
            print_output(output_for(given, best.text, best.line, as_json=as_json))

        if given.has_work or relay.unarchived():
            # Giving the pins has a start-up budget, which forking's imports would break.
            from passdown.hooks.run.worker import work

            answer = work(given, relay, lock.last, deadline, deliver)
        else:
            deliver(answer)
    # Logged apart, a start that goes well does not hide a compaction that failed.
    event = "SessionStart:pins" if given.event == "SessionStart" and not given.has_work else given.event
    log.record(event, "; ".join(answer.troubles) or answer.deed or "archived what was new", ok=not answer.troubles)
