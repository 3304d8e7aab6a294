-- An operation is an admin request with an Idempotency-Key: `id` is the key's hash, `fingerprint` the request's.
local OPERATION_MS = 3600 * 1000
local KEY_REUSED = { refusal = 'key_reused' }

-- What an earlier request with this key left, if any, and whether it was a different request.
local function recallOperation(queue, operation)
  local stored = operation and redis.call('HGET', queue.keys.operations, operation.id)
  if not stored then return nil, false end
  local memory = cjson.decode(stored)
  return memory, memory.fingerprint ~= operation.fingerprint
end

local function rememberOperation(queue, operation, memory)
  if not operation then return end
  memory.fingerprint = operation.fingerprint
  redis.call('HSET', queue.keys.operations, operation.id, cjson.encode(memory))
  redis.call('ZADD', queue.keys.operationsDue, queue.now + OPERATION_MS, operation.id)
end
