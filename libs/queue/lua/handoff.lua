#!lua flags=allow-oom
-- Keeps a value under a code's hash for a short time, or gives it up once.
-- Args: id; value, to keep one. Result: value, when taking one that is still good.
--#include lib/queue
--#include lib/memo

local CODE_MS = 30 * 1000

return withQueue(function(queue, args)
  local id = 'code:' .. args.id
  if args.value then
    remember(queue, id, { value = args.value, goodUntil = queue.now + CODE_MS }, CODE_MS)
    return {}
  end
  local kept = recall(queue, id)
  redis.call('HDEL', queue.keys.memos, id)
  return { value = kept and queue.now < kept.goodUntil and kept.value or nil }
end)
