// Imports point one way: features -> state -> core <- adapters. main.tsx, app/ and cli/ wire them up.
const layer = (name, mayImport) => ({
  name: `${name}-imports`,
  severity: 'error',
  from: { path: `^src/${name}/` },
  to: { path: '^src/', pathNot: `^src/(${[name, ...mayImport].join('|')})/` },
});

module.exports = {
  forbidden: [
    layer('core', []),
    layer('adapters', ['core']),
    layer('state', ['core']),
    layer('ui', ['core']),
    layer('features', ['state', 'core', 'ui', 'chapters']),
    layer('cli', ['core', 'adapters']),
    {
      name: 'core-runs-anywhere',
      severity: 'error',
      from: { path: '^src/core/' },
      to: { path: 'node_modules/(react|react-dom|zustand|monaco-editor|@duckdb|@xyflow|idb)/' },
    },
    {
      name: 'no-node-in-the-page',
      severity: 'error',
      from: { path: '^src/(core|state|ui|features|app)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    },
  ],
  options: {
    doNotFollow: 'node_modules',
    exclude: ['\\.test\\.tsx?$', '^src/testing/'],
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'default'] },
  },
};
