#!lua flags=allow-oom
-- What is left of a join while Redis is out of memory: each visitor gets the live ticket that it already holds.
-- Args: visitors, with false for an entrant who has none. Result: rows, one for each entrant in order.
--#include lib/visitors

return changeQueue(function(queue, args)
  local latest, keys, outcomes = latestTickets(queue, args.visitors), {}, {}
  for i, visitor in ipairs(args.visitors) do
    local held = latest[visitor]
    keys[i], outcomes[i] = '', 'out_of_memory'
    if held and not hasEnded(held.state) then
      show(queue, held, true)
      keys[i], outcomes[i] = held.key, ''
    end
  end
  flush(queue)
  return { rows = describe(queue, keys, fieldsOf(queue.keys.tickets, keys), outcomes) }
end)
