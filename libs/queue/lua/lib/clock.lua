-- Milliseconds since 2026-01-01T00:00Z by Redis's clock, the one clock that every replica shares.
local function nowMs()
  local time = redis.call('TIME')
  return (time[1] - 1767225600) * 1000 + math.floor(time[2] / 1000)
end
