import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { isFailure } from '#core/api/failure.ts';
import { FOR_TEAM } from '#web/api/base.ts';
import { signIn } from '#web/api/session.ts';
import { Button } from '#web/ui/button.tsx';
import { Input } from '#web/ui/input.tsx';
import styles from './token-form.module.css';

const LABEL = FOR_TEAM ? 'Kubernetes token' : 'Link or token';

const explain = (error: Error): string =>
  !FOR_TEAM && isFailure(error, 'unauthorized') ? 'That is not the token of this Kadastre.' : error.message;

export function TokenForm(): ReactNode {
  const queryClient = useQueryClient();
  const [text, setText] = useState('');
  const { mutate, error, isPending } = useMutation({
    mutationFn: signIn,
    onSuccess: () => queryClient.invalidateQueries(),
  });

  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        mutate(text);
      }}
    >
      <Input
        aria-label={LABEL}
        placeholder={LABEL}
        type="password"
        autoComplete="off"
        required
        aria-invalid={error !== null}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" variant="primary" busy={isPending}>
        Sign in
      </Button>
      {error && <p role="alert">{explain(error)}</p>}
    </form>
  );
}
