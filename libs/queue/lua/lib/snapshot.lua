--#include lib/line

-- History is snapshots of the queue's totals: at most one in a step of time, and none while nothing changes.
-- `kept` has room for the snapshot before the range, which the first step is measured from.
local RANGES = { hour = { stepMs = 15 * 1000, kept = 242 }, day = { stepMs = 300 * 1000, kept = 290 } }

local function totalsOf(queue)
  return {
    lineOf(queue).waiting, redis.call('ZCARD', queue.keys.admitted), redis.call('ZCARD', queue.keys.away),
    queue.tally.joined, queue.tally.called, queue.tally.gaveUp,
  }
end

local function snapshotOf(queue, totals)
  return { 'totals', totals, 'waits', table.concat(redis.call('HGETALL', queue.keys.waits), ',') }
end

-- Returns the milliseconds until the next step, whose start the upkeep must meet for a change to fall in its own step.
local function recordHistory(queue)
  local totals = table.concat(totalsOf(queue), ',')
  for name, range in pairs(RANGES) do
    local last = redis.call('XREVRANGE', queue.keys[name], '+', '-', 'COUNT', 1)[1]
    local taken = last and tonumber(string.match(last[1], '^%d+')) >= queue.now - queue.now % range.stepMs
    if not taken and (last and last[2][2] or '0,0,0,0,0,0') ~= totals then
      local id = string.format('%d-0', queue.now)
      redis.call('XADD', queue.keys[name], 'MAXLEN', range.kept, id, unpack(snapshotOf(queue, totals)))
    end
  end
  return RANGES.hour.stepMs - queue.now % RANGES.hour.stepMs
end
