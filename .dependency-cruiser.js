const SPEC = '\\.spec\\.tsx?$';
const BROWSER = '^(apps/web|libs/(client|waiting-page))/';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('everything-resolves', {}, { couldNotResolve: true }),
    forbid('libs-import-no-app', { path: '^libs/' }, { path: '^apps/' }),
    forbid(
      'apps-import-no-other-app',
      { path: '^apps/([^/]+)/', pathNot: '^apps/cli/src/main\\.ts$' },
      { path: '^apps/', pathNot: '^apps/$1/' },
    ),
    forbid('cli-loads-the-server-lazily', { path: '^apps/cli/' }, { path: '^apps/server/', dynamic: false }),
    forbid(
      'cli-knows-only-the-server-entry',
      { path: '^apps/cli/' },
      { path: '^apps/', pathNot: '^apps/(cli/|server/src/main\\.ts$)' },
    ),
    forbid(
      'libs-import-only-protocol',
      { path: '^libs/([^/]+)/' },
      { path: '^libs/', pathNot: '^libs/($1|protocol)/' },
    ),
    forbid(
      'libs-are-entered-by-their-index',
      { path: '^(apps/[^/]+|libs/[^/]+)/' },
      {
        path: '^libs/',
        pathNot: ['^$1/', '^libs/[^/]+/src/index\\.ts$', '^libs/gate/src/[^/]+\\.adapter\\.ts$'],
      },
    ),
    forbid(
      'protocol-imports-nothing',
      { path: '^libs/protocol/', pathNot: SPEC },
      { pathNot: '^libs/protocol/' },
    ),
    forbid(
      'browser-code-imports-no-server-code',
      { path: BROWSER, pathNot: SPEC },
      { path: '^libs/', pathNot: '^libs/(client|protocol|waiting-page)/' },
    ),
    forbid(
      'browser-code-imports-no-node-module',
      { path: BROWSER, pathNot: [SPEC, 'vite\\.config'] },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'only-the-server-knows-nest-and-http',
      { pathNot: '^apps/server/' },
      { path: 'node_modules/(@nestjs|@?fastify)/' },
    ),
    forbid(
      'only-queue-talks-to-redis',
      { pathNot: ['^libs/queue/', SPEC] },
      { path: 'node_modules/ioredis/' },
    ),
    forbid(
      'local-redis-runs-before-npm-ci',
      { path: '^libs/local-redis/', pathNot: SPEC },
      { path: 'node_modules/' },
    ),
    forbid(
      'gate-loads-no-framework',
      { path: '^libs/gate/', pathNot: SPEC },
      { path: 'node_modules/', pathNot: 'node_modules/(jose|cookie|lru-cache)/' },
    ),
    forbid(
      'gate-runs-on-web-standards',
      { path: '^libs/gate/', pathNot: SPEC },
      { dependencyTypes: ['core'], dependencyTypesNot: ['type-only'] },
    ),
    forbid('source-imports-no-tests', { pathNot: SPEC }, { path: ['^test/', SPEC] }),
    forbid(
      'shipped-code-needs-no-dev-dependency',
      { pathNot: ['^apps/web/', SPEC] },
      { dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    doNotFollow: { path: ['node_modules', '^test/'] },
    preserveSymlinks: true,
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['source', 'import', 'node', 'default', 'types'],
    },
  },
};
