--#include lib/clock
--#include lib/presence

-- A queue script does one or more jobs, each on one queue. A job has the keys that queue-keys.ts lists, in its
-- order, and three arguments: how many those are, the revision of the settings that the caller worked from, and JSON.
local function keysFrom(first, laneCount)
  local at = first + 1 + laneCount
  local keys = { meta = KEYS[first], tickets = KEYS[first + 1] }
  if laneCount == 0 then return keys end
  return {
    meta = keys.meta, tickets = keys.tickets,
    admitted = KEYS[at + 1], left = KEYS[at + 2], finished = KEYS[at + 3], expired = KEYS[at + 4],
    removed = KEYS[at + 5], visitors = KEYS[at + 6], feed = KEYS[at + 7],
    memos = KEYS[at + 8], memosDue = KEYS[at + 9], aliases = KEYS[at + 10],
    away = KEYS[at + 11], claims = KEYS[at + 12], numbers = KEYS[at + 13], called = KEYS[at + 14],
    waits = KEYS[at + 15], hour = KEYS[at + 16], day = KEYS[at + 17], plainAliases = KEYS[at + 18],
  }
end

-- `rules` are the settings that scripts need; `tally` is the counters that they keep. Both are MessagePack.
local function openQueue(first, last, revision, now)
  local meta = redis.call('HMGET', KEYS[first], 'revision', 'rules', 'tally')
  if meta[1] ~= revision then return nil end
  local rules, tally, laneKeys = cmsgpack.unpack(meta[2]), cmsgpack.unpack(meta[3]), {}
  for place, lane in ipairs(rules.lanes) do laneKeys[lane] = KEYS[first + 1 + place] end
  local presence = presenceTime(tally, rules, now)
  return {
    keys = keysFrom(first, last - first > #rules.lanes + 1 and #rules.lanes or 0), firstKey = first, lastKey = last,
    laneKeys = laneKeys, rules = rules, tally = tally, now = now, presence = presence,
    -- The heartbeat never goes back, so an opening stays passed when the clock does.
    beforeOpening = rules.opensAt and tally.beatAt < rules.opensAt or nil,
  }
end

local function runJob(body, first, last, revision, args, now)
  local queue = openQueue(first, last, revision, now)
  if not queue then return false end
  local result = body(queue, cjson.decode(args))
  local rows = result.rows
  result.rows, result.beforeOpening = nil, queue.beforeOpening
  return { now, queue.presence, next(result) and cjson.encode(result) or '{}', rows }
end

-- Runs `body(queue, args)` for each job. A job's reply is false if its revision is stale, a message if it failed,
-- and otherwise the two clocks, its result as JSON, and any rows.
local function withQueue(body)
  local replies, first, now = {}, 1, nowMs()
  for at = 1, #ARGV, 3 do
    local last = first + ARGV[at] - 1
    local ran, reply = pcall(runJob, body, first, last, ARGV[at + 1], ARGV[at + 2], now)
    replies[#replies + 1], first = ran and reply or not ran and tostring(reply), last + 1
  end
  return replies
end
