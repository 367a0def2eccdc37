import js from '@eslint/js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'srcdoc'];

export default [
  { ignores: ['site/', 'bin/', 'dist/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: 'error',
      'no-eval': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'no-restricted-properties': ['error', ...markupSinks.map((property) => ({ property, message: 'Keys are untrusted: build elements with ui/dom.js.' }))],
    },
  },
  { files: ['browser/**'], languageOptions: { globals: globals.node } },
];
