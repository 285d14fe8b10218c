import type { ReactNode } from 'react';
import { Button } from '#web/ui/button.tsx';
import { Dialog } from '#web/ui/dialog.tsx';
import { Kbd } from '#web/ui/kbd.tsx';
import styles from './help.module.css';

const MOD = 'Mod ';

const SHORTCUTS: Record<string, [keys: string[], action: string][]> = {
  Anywhere: [
    [[`${MOD}K`], 'Go to a kind, an object or an action'],
    [['?'], 'Show these keys'],
  ],
  'In a list': [
    [['/'], 'Filter'],
    [['↓', '↑', 'J', 'K'], 'Move, and with Shift select'],
    [['↵'], 'Open'],
    [['Space', 'X'], 'Select'],
    [[`${MOD}A`], 'Select all'],
  ],
  'In a log': [
    [['/'], 'Search'],
    [['↵'], 'Go to the earlier match, and with Shift the later'],
  ],
  'In the tree of owners': [
    [['←', '→'], 'Fold or unfold'],
    [['↵'], 'Go to the field’s line'],
    [['R'], 'Repair its ownership'],
  ],
  'In the editor': [
    [[`${MOD}S`], 'Review now'],
    [['Alt V'], 'Move to the review, and back'],
    [['Ctrl Space'], 'Complete a field or a value'],
    [['Alt O'], 'Show who owns the line, or where it comes from'],
    [['Alt G'], 'Show the file that sets the line'],
    [['Alt D'], 'Compare side by side'],
    [['Alt R'], 'Reveal or hide a Secret’s value'],
    [['F8'], 'Go to the next problem'],
    [['Ctrl M'], 'Let Tab leave the editor (on a Mac, with Shift)'],
  ],
};

export function Shortcuts({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose} actions={<Button onClick={onClose}>Close</Button>}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- The keyboard must reach it to scroll it. */}
      <div className={styles.places} tabIndex={0}>
        {Object.entries(SHORTCUTS).map(([place, rows]) => (
          <section key={place}>
            <h3>{place}</h3>
            <dl className={styles.keys}>
              {rows.map(([keys, action]) => (
                <div key={action}>
                  <dt>{action}</dt>
                  <dd>
                    {keys.map((key) => (
                      <Kbd key={key} mod={key.startsWith(MOD)}>
                        {key.replace(MOD, '')}
                      </Kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
