-- A stamp is milliseconds x 1024 + a counter. It rises when the clock stands still or steps back, and a
-- 1,025th join in one millisecond borrows from the next.
local function nextStamp(lastStamp, now)
  return math.max(lastStamp + 1, now * 1024)
end

-- A ticket's key: its stamp at a fixed width, so that Redis's order of members is the order of arrival.
local function keyOfStamp(stamp)
  return string.format('%013x', stamp)
end

-- The stamp as a score. Lua's own conversion keeps only 14 digits.
local function scoreOfKey(key)
  return string.format('%d', tonumber(key, 16))
end

local function timeOfKey(key)
  return math.floor(tonumber(key, 16) / 1024)
end
