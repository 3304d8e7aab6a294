-- Small facts that the upkeep forgets after a while.
local function recall(queue, id)
  local stored = redis.call('HGET', queue.keys.memos, id)
  return stored and cjson.decode(stored) or nil
end

local function remember(queue, id, value, forMs)
  redis.call('HSET', queue.keys.memos, id, cjson.encode(value))
  redis.call('ZADD', queue.keys.memosDue, queue.now + forMs, id)
end
