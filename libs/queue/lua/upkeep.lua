#!lua flags=allow-oom
-- One bounded step of what time brings about: visits expire, and old tickets and operations are forgotten.
-- Any replica may run it at any time. Result: dueInMs, until there is more to do; audit, for the one caller
-- whose turn it is to run that.
--#include lib/transitions
--#include lib/alias

local STEP = 400
local IDLE_MS = 5000
local AUDIT_EVERY_MS = 3600 * 1000

local function dueIn(index, time, limit)
  return redis.call('ZRANGE', index, '-inf', time, 'BYSCORE', 'LIMIT', 0, limit)
end

-- Hands `handle` the entries of `index` that are more than `ageMs` old, within the step's budget.
local function sweep(queue, step, index, ageMs, handle)
  local first = redis.call('ZRANGE', index, 0, 0, 'WITHSCORES')[2]
  if not first or first == 'inf' then return end
  local waitMs = first + ageMs - queue.now
  if waitMs <= 0 and step.budget > 0 then
    local keys = dueIn(index, queue.now - ageMs, step.budget)
    step.budget = step.budget - #keys
    handle(queue, index, keys)
    flush(queue)
    return sweep(queue, step, index, ageMs, handle)
  end
  step.dueInMs = math.max(0, math.min(step.dueInMs, waitMs))
end

local function expire(queue, index, keys)
  for _, ticket in ipairs(loadIndexed(queue, index, keys)) do
    edit(queue, ticket)
    expireIfDue(queue, ticket)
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
  countFreedAliases(queue, release(queue.keys.aliases, tickets, aliasIndexOf))
  queue.written = true
  callForAll('HDEL', queue.keys.tickets, forgotten)
  callForAll('ZREM', index, forgotten)
end

local function forgetOperations(queue, index, ids)
  callForAll('HDEL', queue.keys.operations, ids)
  callForAll('ZREM', index, ids)
end

return changeQueue(function(queue)
  local step = { budget = STEP, dueInMs = IDLE_MS }
  sweep(queue, step, queue.keys.admitted, 0, expire)
  for _, state in ipairs(queue.rules.retentionMs and END_STATES or {}) do
    sweep(queue, step, queue.keys[state], queue.rules.retentionMs, forgetTickets)
  end
  sweep(queue, step, queue.keys.operationsDue, 0, forgetOperations)
  queue.wake = nil
  local audit = queue.now >= queue.tally.auditedAt + AUDIT_EVERY_MS
  if audit then queue.tally.auditedAt, queue.written = queue.now, true end
  return { dueInMs = step.dueInMs, audit = audit }
end)
