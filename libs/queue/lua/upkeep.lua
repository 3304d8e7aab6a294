#!lua flags=allow-oom
-- One bounded step of what time brings about: visits, claims and grace run out, people are admitted, and old
-- tickets and memos are forgotten. Any replica may run it at any time.
-- Result: dueInMs, until there is more to do; flow; audit, for the one caller whose turn it is to run that.
--#include lib/admission
--#include lib/alias
--#include lib/number-index
--#include lib/snapshot

local STEP, IDLE_MS, LEAST_TICK_MS = 400, 5000, 20
local AUDIT_EVERY_MS = 3600 * 1000

local function dueAgainIn(step, waitMs)
  step.dueInMs = math.max(0, math.min(step.dueInMs, waitMs or math.huge))
end

-- Hands `handle` the entries of `index` that are scored at `through` or before, within the step's budget.
local function sweep(queue, step, index, through, handle)
  local first = redis.call('ZRANGE', index, 0, 0, 'WITHSCORES')[2]
  if not first or first == 'inf' then return end
  if first - through > 0 or step.budget <= 0 then return dueAgainIn(step, first - through) end
  local keys = redis.call('ZRANGE', index, '-inf', through, 'BYSCORE', 'LIMIT', 0, step.budget)
  step.budget = step.budget - #keys
  handle(queue, index, keys)
  flush(queue)
  return sweep(queue, step, index, through, handle)
end

local function expire(queue, index, keys)
  for _, ticket in ipairs(loadIndexed(queue, index, keys)) do
    edit(queue, ticket)
    expireIfDue(queue, ticket)
  end
end

local function setAsideUnclaimed(queue, index, keys)
  callForAll('ZREM', index, keys)
  for _, ticket in ipairs(loadTickets(queue, keys)) do
    if ticket and ticket.claim then moveTo(queue, ticket, 'away') end
  end
end

-- Deletes the entries of a hash that still name these tickets, and not a later ticket of the same visitor.
local function release(hash, tickets, nameOf)
  local names, owners, released = {}, {}, {}
  for _, ticket in ipairs(tickets) do
    local name = nameOf(ticket)
    if name then names[#names + 1], owners[#owners + 1] = name, ticket.key end
  end
  for i, key in ipairs(fieldsOf(hash, names)) do
    if key == owners[i] then released[#released + 1] = names[i] end
  end
  callForAll('HDEL', hash, released)
  return released
end

local function forgetTickets(queue, index, keys)
  local tickets, forgotten = loadIndexed(queue, index, keys), {}
  for i, ticket in ipairs(tickets) do forgotten[i] = ticket.key end
  release(queue.keys.visitors, tickets, function(ticket) return ticket.visitor end)
  freePlainNames(queue, release(queue.keys.aliases, tickets, aliasIndexOf))
  callForAll('HDEL', queue.keys.tickets, forgotten)
  callForAll('ZREM', index, forgotten)
  unindexNumbers(queue, tickets)
end

local function forgetMemos(queue, index, ids)
  callForAll('HDEL', queue.keys.memos, ids)
  callForAll('ZREM', index, ids)
end

local function moveLine(queue, step)
  local rules, keys = queue.rules, queue.keys
  sweep(queue, step, keys.admitted, queue.now, expire)
  if rules.automatic and rules.claimMs then
    sweep(queue, step, keys.claims, queue.presence - rules.claimMs, setAsideUnclaimed)
  end
  local called = queue.tally.called
  local waitMs = admitDue(queue, math.max(step.budget, STEP / 2))
  dueAgainIn(step, waitMs and waitMs > 0 and math.max(waitMs, LEAST_TICK_MS) or waitMs)
  if queue.tally.called > called then dueAgainIn(step, rules.visitMs) end
  if queue.beforeOpening then dueAgainIn(step, rules.opensAt - queue.now) end
  sweep(queue, step, keys.away, queue.presence - rules.graceMs, expire)
end

local function flowOf(queue)
  local tally = queue.tally
  return {
    waiting = lineOf(queue).size, inside = redis.call('ZCARD', queue.keys.admitted), called = tally.called,
    setAside = tally.setAside, gaveUp = tally.gaveUp, returned = tally.returned, entered = tally.entered,
  }
end

return changeQueue(function(queue)
  local step, rules = { budget = STEP, dueInMs = IDLE_MS }, queue.rules
  dueAgainIn(step, recordHistory(queue))
  moveLine(queue, step)
  for _, state in ipairs(rules.retentionMs and END_STATES or {}) do
    sweep(queue, step, queue.keys[state], queue.now - rules.retentionMs, forgetTickets)
  end
  sweep(queue, step, queue.keys.memosDue, queue.now, forgetMemos)

  if waitingOrAway(queue) + redis.call('ZCARD', queue.keys.claims) > 0 then
    queue.written = true
    dueAgainIn(step, rules.beatMs)
  end
  local audit = queue.now >= queue.tally.auditedAt + AUDIT_EVERY_MS
  if audit then queue.tally.auditedAt, queue.written = queue.now, true end
  queue.wake = nil
  return { dueInMs = step.dueInMs, flow = flowOf(queue), audit = audit }
end)
