export default {
  roots: ['apps', 'libs', 'test'],
  testMatch: ['**/*.spec.ts'],
  testTimeout: 60_000,
  // Each worker runs servers of its own, but spends most of its time waiting for them.
  maxWorkers: 2,
  testEnvironmentOptions: { customExportConditions: ['source', 'node', 'require'] },
  // jose and cookie ship only as ES modules.
  transformIgnorePatterns: ['/node_modules/(?!(jose|cookie)/)'],
  transform: {
    '\\.[jt]sx?$': [
      '@swc/jest',
      {
        jsc: {
          target: 'es2023',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
        },
      },
    ],
  },
};
