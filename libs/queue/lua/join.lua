#!lua
-- Gives each entrant a ticket at the back of its lane, or the live ticket that it already holds.
-- Args, by entrant: identities; starts (of alias searches); and, if any entrant has one, visitors, lanes and
-- repeatOnly, with false for the others. Also together (all or none); operation?; days?.
-- Result: rows, one for each entrant in order; a new ticket's outcome is 'new'.
-- Or daysFrom, a time whose local day the caller must supply in a second call; nothing has been written then.
--#include lib/transitions
--#include lib/operation
--#include lib/number
--#include lib/alias

local NONE = {}

-- The latest ticket of each known visitor among the entrants.
local function latestTickets(queue, entrantVisitors)
  local visitors, holders, keys, latest = {}, {}, {}, {}
  for _, visitor in ipairs(entrantVisitors) do visitors[#visitors + 1] = visitor or nil end
  for i, key in ipairs(fieldsOf(queue.keys.visitors, visitors)) do
    if key then holders[#holders + 1], keys[#keys + 1] = visitors[i], key end
  end
  for i, ticket in ipairs(loadTickets(queue, keys)) do
    if ticket then
      expireIfDue(queue, ticket)
      latest[holders[i]] = ticket
    end
  end
  return latest
end

local function refusalOf(queue, room, repeatOnly)
  if queue.rules.status == 'closed' then return 'queue_closed' end
  if room <= 0 then return 'queue_full' end
  return repeatOnly and 'rate_limited'
end

-- Decides, and writes nothing. By entrant: `outcomes`, and `tickets` unless refused. By new ticket: `issued`, its
-- `starts`, and its `arrival` among the `arrivals` of its lane.
local function planJoins(queue, args)
  local visitors, lanes, repeatOnly = args.visitors or NONE, args.lanes or NONE, args.repeatOnly or NONE
  local outcomes, tickets, issued, starts, arrival, arrivals = {}, {}, {}, {}, {}, {}
  local latest, count, now = latestTickets(queue, visitors), 0, queue.now
  local room = (queue.rules.maxWaiting or math.huge) - lineOf(queue).waiting
  local stamp, lastLane = tonumber(queue.tally.lastKey, 16), queue.rules.lanes[#queue.rules.lanes]
  for i, identity in ipairs(args.identities) do
    local visitor = visitors[i]
    local held = visitor and latest[visitor]
    local outcome = held and not hasEnded(held.state) and '' or refusalOf(queue, room - count, repeatOnly[i]) or 'new'
    outcomes[i], tickets[i] = outcome, outcome == '' and held
    if outcome == 'new' then
      stamp = nextStamp(stamp, now)
      local time, lane = (stamp - stamp % 1024) / 1024, lanes[i] or lastLane
      local number = nextNumber(queue.tally, time, args.days)
      if not number then return { daysFrom = time } end
      -- Eight fields fit the smallest table that can hold a ticket.
      local ticket = {
        key = keyOfStamp(stamp), state = 'waiting', lane = lane, since = now, number = number, identity = identity,
        alias = held and held.alias or false, record = false,
      }
      count, arrivals[lane] = count + 1, (arrivals[lane] or 0) + 1
      tickets[i], issued[count], starts[count], arrival[count] = ticket, ticket, args.starts[i], arrivals[lane]
      if visitor then ticket.visitor, latest[visitor] = visitor, ticket end
    end
  end
  return { outcomes = outcomes, tickets = tickets, issued = issued, starts = starts, arrival = arrival, arrivals = arrivals }
end

local function enrol(queue, plan)
  local visitors, edited, before = {}, queue.edited, #queue.edited
  for i, ticket in ipairs(plan.issued) do
    edited[before + i], queue.tally.lastKey = ticket, ticket.key
    if ticket.visitor then visitors[#visitors + 1], visitors[#visitors + 2] = ticket.visitor, ticket.key end
  end
  queue.tally.joined = queue.tally.joined + #plan.issued
  claimAliases(queue, plan.issued, plan.starts)
  callForAll('HSET', queue.keys.visitors, visitors)
end

-- Newcomers are the last in their lanes, so their ranks follow from the lanes' sizes.
local function describePlan(queue, plan)
  local keys, records, ranks, count, line = {}, {}, {}, 0, lineOf(queue)
  for i, ticket in ipairs(plan.tickets) do
    keys[i], records[i], ranks[i] = ticket and ticket.key or '', ticket and ticket.record, false
    if plan.outcomes[i] == 'new' then
      local lane = ticket.lane
      count = count + 1
      ranks[i] = line.ahead[lane] + line.size[lane] - plan.arrivals[lane] + plan.arrival[count]
    end
  end
  return describe(queue, keys, records, plan.outcomes, ranks)
end

return changeQueue(function(queue, args)
  local memory, reused = recallOperation(queue, args.operation)
  if reused then return KEY_REUSED end
  if memory then return { rows = describeKeys(queue, memory.keys) } end

  local plan = planJoins(queue, args)
  if plan.daysFrom then return plan end
  if args.together then
    local keys = {}
    for i, ticket in ipairs(plan.tickets) do
      if not ticket then return { refusal = plan.outcomes[i] } end
      keys[i] = ticket.key
    end
    rememberOperation(queue, args.operation, { keys = keys })
  end
  enrol(queue, plan)
  flush(queue)
  return { rows = describePlan(queue, plan) }
end)
