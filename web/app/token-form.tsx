import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { keepTokenOf } from '#web/api/token.ts';
import { Button } from '#web/ui/button.tsx';
import { Input } from '#web/ui/input.tsx';
import styles from './token-form.module.css';

export function TokenForm(): ReactNode {
  const queryClient = useQueryClient();
  const [text, setText] = useState('');
  const [refused, setRefused] = useState(false);

  async function signIn(): Promise<void> {
    const pasted = text.trim();
    keepTokenOf(pasted.includes('#token=') ? pasted : `#token=${encodeURIComponent(pasted)}`);
    await queryClient.invalidateQueries();
    // A good token has removed this form by now.
    setRefused(true);
  }

  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        void signIn();
      }}
    >
      <Input
        aria-label="Link or token"
        placeholder="Link or token"
        type="password"
        required
        aria-invalid={refused}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" variant="primary">
        Sign in
      </Button>
      {refused && <p role="alert">That is not the token of this Kadastre.</p>}
    </form>
  );
}
