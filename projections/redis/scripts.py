"""Lua scripts that work on the current generation of keys."""

import hashlib

# Redis keeps what a script wrote before it failed, so a failure retires the whole generation of
# keys.
_ALL_OR_NOTHING = """
    local is_done, result = pcall(body)
    if not is_done then
        redis.call('SET', root .. 'generation', ARGV[2])
        redis.pcall('SADD', root .. 'retired', generation)
        return type(result) == 'table' and result or redis.error_reply(tostring(result))
    end
"""


class Script:
    """Lua that sees `root`, `generation`, `prefix` and its arguments in `args`.

    If an `all_or_nothing` script fails halfway, nothing that it wrote is ever read. Publish with
    `redis.pcall`: a user may lack channels, and a lost signal is harmless.

    Calls of a `shared` script that queue up together become one, with all their arguments in turn.
    Each of them gets its whole result.
    """

    def __init__(self, body: str, *, all_or_nothing: bool = False, shared: bool = False) -> None:
        self.is_shared = shared
        self.source = f"""
            local root = ARGV[1]
            local generation = redis.call('GET', root .. 'generation')
            if not generation then
                generation = ARGV[2]
                redis.call('SET', root .. 'generation', generation)
            end
            local prefix = root .. generation .. ':'
            local args = {{}}
            for index = 3, #ARGV do args[index - 2] = ARGV[index] end
            local function body() {body} end
            {_ALL_OR_NOTHING if all_or_nothing else "local result = body()"}
            return {{generation, result}}
        """
        self.sha = hashlib.sha1(self.source.encode(), usedforsecurity=False).hexdigest()
