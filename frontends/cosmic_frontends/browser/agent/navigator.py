"""The agent's loop: look, ask the model, act."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence

from cosmic_frontends.browser.agent.moves import Moves, Refused
from cosmic_frontends.browser.agent.observation import window
from cosmic_frontends.browser.agent.prompt import INSTRUCTIONS, AgentAction, question
from cosmic_frontends.browser.crawl.explorer import Explorer
from cosmic_frontends.browser.errors import Unreadable
from cosmic_frontends.browser.page.summary import Link
from cosmic_frontends.browser.results import LOST_SEARCH
from cosmic_frontends.llm import EndpointError, ModelClient, ModelError

MAX_STEPS = 30
MAX_REPEATS = 5
_REPLY_TOKENS = 400


class Agent:
    """A navigator that a model steers."""

    def __init__(self, client: ModelClient) -> None:
        self._client = client

    async def __call__(self, explorer: Explorer, purposes: Collection[str], sitemap: Sequence[Link]) -> str | None:
        """Search from the first page. Returns a reason unless the model itself said that it was done."""
        moves = Moves(explorer)
        try:
            home = explorer.visits[0]
            await moves.go(home.seen.url if home.seen else home.url)
            return await self._search(explorer, moves, purposes)
        except Unreadable as trouble:
            return f"the agent lost its page: {trouble.reason}"
        except EndpointError:
            raise
        except ModelError as error:
            reason = f"{LOST_SEARCH}: {error.diagnostics[0].message}"
            explorer.collector.note_loss(reason)
            return reason

    async def _search(self, explorer: Explorer, moves: Moves, purposes: Collection[str]) -> str | None:
        log: list[str] = []
        made: Counter[tuple[str, int, str]] = Counter()
        for _ in range(MAX_STEPS):
            await moves.look()
            forms = [found.form.text for found in explorer.collector.forms]
            data = question(purposes, forms, log, moves.url, window(moves.nodes, moves.first_line))
            action = await asyncio.to_thread(
                self._client.ask, INSTRUCTIONS, data, AgentAction, max_tokens=_REPLY_TOKENS
            )
            if action.action == "stop":
                return None
            move = _described(action, moves)
            made[situation := (moves.url, moves.first_line, move)] += 1
            try:
                await moves.perform(action)
                log.append(f"{move}: {len(explorer.collector.forms) - len(forms)} new forms")
            except (Refused, Unreadable) as obstacle:
                log.append(f"{move}: not done, {obstacle}")
            if made[situation] == MAX_REPEATS:
                return f"the agent made the same move {MAX_REPEATS} times"
        return f"the agent used up its {MAX_STEPS} steps"


def _described(action: AgentAction, moves: Moves) -> str:
    """A move in words that still make sense when the lines have other numbers."""
    if action.action in ("click", "type") and action.target is not None and 0 <= action.target < len(moves.nodes):
        return f"{action.action} {moves.nodes[action.target].name!r}"
    return f"{action.action} {action.text or ''}" if action.action in ("goto", "scroll") else action.action
