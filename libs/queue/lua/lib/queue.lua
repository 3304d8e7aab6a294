--#include lib/clock

-- Every queue script takes the keys that queue-keys.ts lists, in its order, and two arguments: the revision
-- of the settings that the caller worked from, and JSON. It returns JSON and any rows, or false if the revision is stale.
local function keysOf(laneCount)
  local at = 2 + laneCount
  return {
    meta = KEYS[1], tickets = KEYS[2],
    admitted = KEYS[at + 1], left = KEYS[at + 2], finished = KEYS[at + 3], expired = KEYS[at + 4],
    removed = KEYS[at + 5], visitors = KEYS[at + 6], feed = KEYS[at + 7],
    operations = KEYS[at + 8], operationsDue = KEYS[at + 9], aliases = KEYS[at + 10],
  }
end

-- `rules` are the settings that scripts need; `tally` is the counters that they keep.
local function openQueue(revision)
  local meta = redis.call('HMGET', KEYS[1], 'revision', 'rules', 'tally')
  if meta[1] ~= revision then return nil end
  local rules = cjson.decode(meta[2])
  local laneKeys = {}
  for place, lane in ipairs(rules.lanes) do laneKeys[lane] = KEYS[2 + place] end
  return {
    keys = keysOf(#rules.lanes), laneKeys = laneKeys, rules = rules, tally = cjson.decode(meta[3]), now = nowMs(),
  }
end

-- Runs `body(queue, args)` and returns its result with the time that it holds for.
local function withQueue(body)
  local queue = openQueue(ARGV[1])
  if not queue then return false end
  local result = body(queue, cjson.decode(ARGV[2]))
  local rows = result.rows
  result.now, result.rows = queue.now, nil
  return { cjson.encode(result), rows }
end
