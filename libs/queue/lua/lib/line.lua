-- How many wait in each lane, in the lanes above each, and in all. Kept until the next write.
local function lineOf(queue)
  if not queue.line then
    local line = { size = {}, ahead = {}, waiting = 0 }
    for _, lane in ipairs(queue.rules.lanes) do
      line.size[lane] = redis.call('ZCARD', queue.laneKeys[lane])
      line.ahead[lane] = line.waiting
      line.waiting = line.waiting + line.size[lane]
    end
    queue.line = line
  end
  return queue.line
end

local function waitingOrAway(queue)
  return lineOf(queue).waiting + redis.call('ZCARD', queue.keys.away)
end

-- Before an opening nobody has a rank.
local function rankOf(queue, lane, key)
  local place = not queue.beforeOpening and redis.call('ZRANK', queue.laneKeys[lane], key)
  if not place then return nil end
  return (lane == queue.rules.lanes[1] and 0 or lineOf(queue).ahead[lane]) + place + 1
end
