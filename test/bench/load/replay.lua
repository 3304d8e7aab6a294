-- For wrk: sends ready-made requests in turn, then prints the totals as one line of JSON.
-- Arguments: a file of raw HTTP requests, each ended by a NUL byte; and, to send each only once, the number of connections.
-- There is no response(), so wrk does not hand replies to Lua and a request costs it one table look-up.
-- luacheck: std luajit, globals setup init request done finishedAfterUs

local ffi = require('ffi')
ffi.cdef([[
  int usleep(unsigned int);
  int getpid(void);
  int kill(int, int);
  int gettimeofday(long *, void *);
]])

local ACCEPT_PAUSE_US = 50000
local SIGINT = 2
local requests, calls = {}, -1
local worker, connections, startedAtUs

local function nowUs()
  local time = ffi.new('long[2]')
  ffi.C.gettimeofday(time, nil)
  return tonumber(time[0]) * 1e6 + tonumber(time[1])
end

function setup(thread)
  worker = thread
end

function init(args)
  local file = assert(io.open(args[1], 'rb'))
  for raw in file:read('*a'):gmatch('%Z+') do
    requests[#requests + 1] = raw
  end
  file:close()
  connections = tonumber(args[2])
end

function request()
  calls = calls + 1
  -- Call 0 only checks the script. By the next wrk has opened every connection, and the server gets
  -- time to accept them: a busy Node.js accepts one for each turn of its loop, and that wait would set the p99.
  if calls == 1 then
    ffi.C.usleep(ACCEPT_PAUSE_US)
    startedAtUs = nowUs()
  end
  if not connections or calls <= #requests then return requests[(calls - 1) % #requests + 1] end

  -- A connection asks for a request once it has its reply, so when all have asked in vain, all is answered.
  if calls == #requests + connections then
    finishedAfterUs = nowUs() - startedAtUs
    ffi.C.kill(ffi.C.getpid(), SIGINT)
  end
  return ''
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"answered":%d,"durationUs":%d,"p99Us":%d,"errorReplies":%d,"socketErrors":%d}',
    summary.requests, worker:get('finishedAfterUs') or summary.duration - ACCEPT_PAUSE_US, latency:percentile(99),
    errors.status, errors.connect + errors.read + errors.write + errors.timeout
  ))
end
