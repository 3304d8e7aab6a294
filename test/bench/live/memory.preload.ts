// Loaded into the server. Each SIGUSR2 prints its resident memory as it stands, and its heap once collected.
let readings = 0;

process.on('SIGUSR2', () => {
  const rss = process.memoryUsage.rss();
  globalThis.gc?.();
  console.log(`memory ${++readings}: ${rss} ${process.memoryUsage().heapUsed}`);
});
