#!lua
-- Gives each entrant a ticket at the back of its lane, or the live ticket that it already holds.
-- Args, by entrant: identities; starts (of alias searches); and, if any entrant has one, visitors, lanes, invitedAt,
-- scores (in a lottery) and refusals (to give unless the join is a repeat), with false for the others.
-- Also together, for an admin's join of all or none; operation?; days?.
-- Result: rows, one for each entrant in order; a new ticket's outcome is 'new'.
-- Or daysFrom, a time whose local day the caller must supply in a second call; nothing has been written then.
--#include lib/admission
--#include lib/operation
--#include lib/number
--#include lib/number-index
--#include lib/alias
--#include lib/visitors

local NONE = {}

local function roomOf(queue, wanted)
  local most = queue.rules.maxWaiting or math.huge
  if queue.rules.status == 'closed' then return 0, 'queue_closed' end
  -- No more can wait than have ever joined, so most calls need not count.
  return queue.tally.joined + wanted <= most and wanted or most - waitingOrAway(queue), 'queue_full'
end

-- Decides, and writes nothing. By entrant: `outcomes`, and `tickets` unless refused. By new ticket: `issued`, and
-- its `starts`. By lane: how many `arrivals`. By invited user: `recent` joins.
local function planJoins(queue, args)
  local visitors, lanes, refusals = args.visitors or NONE, args.lanes or NONE, args.refusals or NONE
  local invitedAt, scores = args.invitedAt or NONE, queue.beforeOpening and args.scores or NONE
  local outcomes, tickets, issued, starts, arrivals, recent = {}, {}, {}, {}, {}, {}
  local latest, count, room, noRoom = latestTickets(queue, visitors), 0, roomOf(queue, #args.identities)
  local stamp, lastLane = tonumber(queue.tally.lastKey, 16), queue.rules.lanes[#queue.rules.lanes]
  for i, identity in ipairs(args.identities) do
    local visitor = visitors[i]
    local held = visitor and latest[visitor]
    local outcome = held and not hasEnded(held.state) and '' or count >= room and noRoom or refusals[i]
    if not outcome and invitedAt[i] then outcome, recent[visitor] = checkInvited(queue, visitor, held or nil, invitedAt[i]) end
    outcomes[i], tickets[i] = outcome or 'new', outcome == '' and held
    if outcome == '' then
      show(queue, held, not args.together)
    elseif not outcome then
      stamp = nextStamp(stamp, queue.now)
      local time, lane = (stamp - stamp % 1024) / 1024, lanes[i] or lastLane
      local number = nextNumber(queue.tally, time, args.days)
      if not number then return { daysFrom = time } end
      -- Eight fields fit the smallest table that can hold a ticket.
      local ticket = {
        key = keyOfStamp(stamp), state = 'waiting', lane = lane, since = queue.presence, number = number,
        identity = identity, alias = held and held.alias or false, record = false,
      }
      count, arrivals[lane] = count + 1, (arrivals[lane] or 0) + 1
      tickets[i], issued[count], starts[count] = ticket, ticket, args.starts[i]
      if visitor then ticket.visitor, latest[visitor] = visitor, ticket end
      if scores[i] then ticket.score = scores[i] end
    end
  end
  return { outcomes = outcomes, tickets = tickets, issued = issued, starts = starts, arrivals = arrivals, recent = recent }
end

local function enrol(queue, plan)
  local visitors, tally, edited, before = {}, queue.tally, queue.edited, #queue.edited
  for i, ticket in ipairs(plan.issued) do
    edited[before + i], tally.lastKey = ticket, ticket.key
    if ticket.visitor then visitors[#visitors + 1], visitors[#visitors + 2] = ticket.visitor, ticket.key end
  end
  tally.joined = tally.joined + #plan.issued
  for lane, count in pairs(plan.arrivals) do tally.entered[lane] = (tally.entered[lane] or 0) + count end
  for visitor, recent in pairs(plan.recent) do noteJoin(queue, visitor, recent) end
  claimAliases(queue, plan.issued, plan.starts)
  indexNumbers(queue, plan.issued)
  callForAll('HSET', queue.keys.visitors, visitors)
end

-- Newcomers to an empty line go straight in if there is room. Behind anyone else they wait for the upkeep.
local function admitNewcomers(queue, issued, byHolders)
  if #issued == 0 or lineOf(queue).waiting > #issued then return end
  for _, ticket in ipairs(issued) do queue.loaded[ticket.key], ticket.holderIsHere = ticket, byHolders end
  admitDue(queue, #issued)
  queue.wake = true
end

-- Newcomers are the last in their lanes, so their ranks follow from the lanes' sizes.
local function describePlan(queue, plan)
  local keys, records, ranks, lastRank, line = {}, {}, {}, {}, lineOf(queue)
  for lane, count in pairs(plan.arrivals) do lastRank[lane] = line.ahead[lane] + line.size[lane] - count end
  for i, ticket in ipairs(plan.tickets) do
    local rank = false
    if plan.outcomes[i] == 'new' then
      rank = lastRank[ticket.lane] + 1
      lastRank[ticket.lane] = rank
    end
    keys[i], records[i] = ticket and ticket.key or '', ticket and ticket.record
    ranks[i] = rank and ticket.state == 'waiting' and not queue.beforeOpening and rank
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
  if queue.rules.automatic then admitNewcomers(queue, plan.issued, not args.together) end
  return { rows = describePlan(queue, plan) }
end)
