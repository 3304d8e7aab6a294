--#include lib/transitions

local ABSENT_AT_ONCE = 200

local function admitsByItself(queue)
  return queue.rules.automatic and queue.rules.status == 'open' and not queue.beforeOpening
end

-- The rate is a token bucket that holds a second's worth. While people wait for the next token (`hungry`) it
-- also keeps the fraction that a late tick earns, which would otherwise be lost at every admission.
local function tokensOf(queue)
  local perMs, tally = queue.rules.ratePerMinute and queue.rules.ratePerMinute / 60000, queue.tally
  if not perMs then return math.huge end
  local most = math.max(1, perMs * 1000) + (tally.hungry and 0.999 or 0)
  return math.min(most, tally.tokens and tally.tokens + math.max(0, queue.now - tally.tokensAt) * perMs or most)
end

local function freeSlots(queue)
  return queue.rules.capacity and queue.rules.capacity - redis.call('ZCARD', queue.keys.admitted) or math.huge
end

local function isAbsent(queue, ticket)
  return queue.rules.absentMs and queue.presence - math.max(ticket.since, queue.tally.allSeenAt) >= queue.rules.absentMs
end

-- Admits up to `allowed` from the front and sets aside the absent among them, moving at most `budget` in all.
local function callFromFront(queue, allowed, budget)
  local admitted, moved = 0, 0
  while admitted < allowed and moved < budget and lineOf(queue).waiting > 0 do
    local wanted = moved > admitted and math.max(ABSENT_AT_ONCE, allowed - admitted) or allowed - admitted
    local front = frontOfLine(queue, math.min(wanted, budget - moved))
    moved = moved + (#front == 0 and 1 or 0)
    for _, ticket in ipairs(front) do
      if admitted == allowed then break end
      ticket.atFront, moved = true, moved + 1
      if isAbsent(queue, ticket) then
        moveTo(queue, ticket, 'away')
      else
        admit(queue, ticket)
        ticket.claim = queue.rules.claimMs and not ticket.holderIsHere and queue.presence or nil
        admitted = admitted + 1
      end
    end
    flush(queue)
  end
  return admitted
end

local function keepTokens(queue, tokens, hungry)
  local tally = queue.tally
  queue.written = queue.written or hungry ~= (tally.hungry or false)
  tally.tokens, tally.tokensAt, tally.hungry = tokens < math.huge and tokens or nil, queue.now, hungry
end

-- Admits min(free capacity, rate tokens, waiting), within `budget`. Returns the milliseconds until more can be
-- admitted, or nil when that depends on a join or a freed slot. Everything edited so far must be flushed.
local function admitDue(queue, budget)
  local tokens = tokensOf(queue)
  if not admitsByItself(queue) then
    if queue.tally.hungry then keepTokens(queue, tokens, false) end
    return nil
  end
  local slots = freeSlots(queue)
  local admitted = callFromFront(queue, math.min(slots, math.floor(tokens)), budget)
  local wanted = lineOf(queue).waiting > 0 and slots > admitted
  tokens = tokens - admitted
  keepTokens(queue, tokens, wanted and tokens < 1)
  if not wanted then return nil end
  return tokens >= 1 and 0 or math.ceil((1 - tokens) * 60000 / queue.rules.ratePerMinute)
end
