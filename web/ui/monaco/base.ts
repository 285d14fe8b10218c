// About half of Monaco. All that one import needs is run in one task, so a page that imports this file
// beside the editor starts Monaco in two short tasks.
import 'monaco-editor/editor/browser/widget/codeEditor/codeEditorWidget.js';
