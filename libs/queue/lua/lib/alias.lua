--#include lib/variadic

-- An alias is an index into the fixed order of names (alias.ts), in hexadecimal, then its language's mark.
-- A visitor's candidates follow from `start`, a keyed hash, alone: a few plain names, then a few with a suffix
-- below 1,000, then larger ones. The stride changes both words.
local PLAIN_NAMES, PROBES, STRIDE = 128 * 128, 6, 129

local function candidateOf(start, attempt)
  local walked = start + attempt * STRIDE
  if attempt < PROBES then return walked % PLAIN_NAMES end
  if attempt < 2 * PROBES then return PLAIN_NAMES + walked % (998 * PLAIN_NAMES) end
  return 999 * PLAIN_NAMES + walked % (999000 * PLAIN_NAMES)
end

local function aliasIndexOf(ticket)
  return string.match(ticket.alias, '^%x*')
end

-- Names new tickets: one that has no alias from its visitor's last ticket gets its first free candidate.
local function claimAliases(queue, tickets, starts)
  local claims, size, claimed, seeking = {}, 0, {}, {}
  local tally, mark = queue.tally, queue.rules.aliasMark
  for i, ticket in ipairs(tickets) do
    if ticket.alias then
      claims[size + 1], claims[size + 2], size = aliasIndexOf(ticket), ticket.key, size + 2
    else
      seeking[#seeking + 1] = i
    end
  end
  -- With every plain name taken, walking past them needs no look-up.
  local attempt = tally.plainAliases < PLAIN_NAMES and 0 or PROBES
  while #seeking > 0 do
    local indexes, unlucky = {}, {}
    for i = 1, #seeking do indexes[i] = string.format('%x', candidateOf(starts[seeking[i]], attempt)) end
    local owners = fieldsOf(queue.keys.aliases, indexes)
    for i = 1, #seeking do
      local index, ticket = indexes[i], tickets[seeking[i]]
      if owners[i] or claimed[index] then
        unlucky[#unlucky + 1] = seeking[i]
      else
        ticket.alias, claimed[index] = index .. mark, true
        claims[size + 1], claims[size + 2], size = index, ticket.key, size + 2
        if attempt < PROBES then tally.plainAliases = tally.plainAliases + 1 end
      end
    end
    seeking, attempt = unlucky, attempt + 1
  end
  callForAll('HSET', queue.keys.aliases, claims)
end

local function countFreedAliases(queue, indexes)
  for _, index in ipairs(indexes) do
    if tonumber(index, 16) < PLAIN_NAMES then queue.tally.plainAliases = queue.tally.plainAliases - 1 end
  end
end
