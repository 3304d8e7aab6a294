--#include lib/memo

-- An operation is an admin request with an Idempotency-Key: `id` is the key's hash, `fingerprint` the request's.
local OPERATION_MS = 3600 * 1000
local KEY_REUSED = { refusal = 'key_reused' }

-- What an earlier request with this key left, if any, and whether it was a different request.
local function recallOperation(queue, operation)
  local memory = operation and recall(queue, 'operation:' .. operation.id)
  return memory, memory and memory.fingerprint ~= operation.fingerprint
end

local function rememberOperation(queue, operation, memory)
  if not operation then return end
  memory.fingerprint = operation.fingerprint
  remember(queue, 'operation:' .. operation.id, memory, OPERATION_MS)
end
