-- Absence is timed by a clock that stands still during outages. Every write is a heartbeat, and the upkeep makes
-- one at least every `beatMs` while anyone could become absent, so a silence past `patienceMs` was an outage.
local function presenceTime(tally, rules, now)
  if now - tally.beatAt > rules.patienceMs then tally.downMs = tally.downMs + now - tally.beatAt end
  tally.beatAt = math.max(tally.beatAt, now)
  return now - tally.downMs
end
