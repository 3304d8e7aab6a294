--#include lib/line

-- History is snapshots of the queue's totals: one when a step of time has ended in which something changed.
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

-- Returns the milliseconds until a change that is not yet in the history can be put there, if there is one.
local function recordHistory(queue)
  local totals, dueInMs = table.concat(totalsOf(queue), ','), nil
  for name, range in pairs(RANGES) do
    local stepStart = queue.now - queue.now % range.stepMs
    local last = redis.call('XREVRANGE', queue.keys[name], '+', '-', 'COUNT', 1)[1]
    if (last and last[2][2] or '0,0,0,0,0,0') ~= totals then
      if last and tonumber(string.match(last[1], '^%d+')) >= stepStart then
        dueInMs = math.min(dueInMs or math.huge, stepStart + range.stepMs - queue.now)
      else
        redis.call('XADD', queue.keys[name], 'MAXLEN', range.kept, string.format('%d-0', queue.now), unpack(snapshotOf(queue, totals)))
      end
    end
  end
  return dueInMs
end
