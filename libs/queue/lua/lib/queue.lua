--#include lib/clock
--#include lib/presence

-- Every queue script takes the keys that queue-keys.ts lists, in its order, and two arguments: the revision
-- of the settings that the caller worked from, and JSON. It returns JSON and any rows, or false if the revision is stale.
local function keysOf(laneCount)
  local at = 2 + laneCount
  return {
    meta = KEYS[1], tickets = KEYS[2],
    admitted = KEYS[at + 1], left = KEYS[at + 2], finished = KEYS[at + 3], expired = KEYS[at + 4],
    removed = KEYS[at + 5], visitors = KEYS[at + 6], feed = KEYS[at + 7],
    memos = KEYS[at + 8], memosDue = KEYS[at + 9], aliases = KEYS[at + 10],
    away = KEYS[at + 11], claims = KEYS[at + 12], numbers = KEYS[at + 13], called = KEYS[at + 14],
    waits = KEYS[at + 15], hour = KEYS[at + 16], day = KEYS[at + 17],
  }
end

-- `rules` are the settings that scripts need; `tally` is the counters that they keep.
local function openQueue(revision)
  local meta = redis.call('HMGET', KEYS[1], 'revision', 'rules', 'tally')
  if meta[1] ~= revision then return nil end
  local rules = cjson.decode(meta[2])
  local laneKeys = {}
  for place, lane in ipairs(rules.lanes) do laneKeys[lane] = KEYS[2 + place] end
  local tally, now = cjson.decode(meta[3]), nowMs()
  local presence = presenceTime(tally, rules, now)
  return {
    keys = keysOf(#rules.lanes), laneKeys = laneKeys, rules = rules, tally = tally, now = now, presence = presence,
    -- The heartbeat never goes back, so an opening stays passed when the clock does.
    beforeOpening = rules.opensAt and tally.beatAt < rules.opensAt or nil,
  }
end

-- Runs `body(queue, args)` and returns its result with the time that it holds for.
local function withQueue(body)
  local queue = openQueue(ARGV[1])
  if not queue then return false end
  local result = body(queue, cjson.decode(ARGV[2]))
  local rows = result.rows
  result.now, result.presence, result.beforeOpening, result.rows = queue.now, queue.presence, queue.beforeOpening, nil
  return { cjson.encode(result), rows }
end
