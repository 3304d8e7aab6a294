-- The next daily number, for a ticket stamped at `time`: four hexadecimal digits of day, then the sequence.
-- Lua has no time zones, so when the known day has ended the caller must supply `days`; without them, nil.
local function nextNumber(tally, time, days)
  if time >= tally.dayEndsAt then
    local current
    for _, day in ipairs(days or {}) do
      if day.from <= time and time < day['until'] then current = day end
    end
    if not current then return nil end
    -- The day never goes back, so moving the zone west repeats no number.
    if current.day > tally.day then tally.day, tally.sequence = current.day, 0 end
    tally.dayEndsAt = current['until']
  end
  tally.sequence = tally.sequence + 1
  return string.format('%04x%x', tally.day, tally.sequence)
end
