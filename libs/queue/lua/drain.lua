#!lua flags=allow-oom
-- Admits the first tickets of the line in one step.
-- Args: count; desk?; operation?. Result: rows of those admitted; waiting.
--#include lib/transitions
--#include lib/operation

return changeQueue(function(queue, args)
  local memory, reused = recallOperation(queue, args.operation)
  if reused then return KEY_REUSED end
  if not memory then
    if queue.beforeOpening then return { refusal = 'not_open' } end
    memory = { keys = {} }
    for i, ticket in ipairs(frontOfLine(queue, args.count)) do
      ticket.atFront, memory.keys[i] = true, ticket.key
      admit(queue, ticket, args.desk)
    end
    flush(queue)
    rememberOperation(queue, args.operation, memory)
  end
  return { rows = describeKeys(queue, memory.keys), waiting = lineOf(queue).waiting }
end)
