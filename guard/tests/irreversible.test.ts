// The commands are data, and nothing runs them.
import { describe, expect, test } from "vitest";
import { bash, judge, lines } from "../testing/judge.ts";

function verdicts(name, cases, facts = []) {
  describe(name, () => {
    for (const [verdict, commands] of Object.entries(cases)) {
      test.each(commands)(`${verdict}: %s`, (command) =>
        expect(judge(bash(command), [], facts).verdict).toBe(verdict),
      );
    }
  });
}

verdicts("trees", {
  ask: lines`
    rm -R docs
    find src -type f | xargs rm
    git ls-files -z | xargs -0 rm -f
    npx rimraf src
    rsync -a --delete empty/ backup/
    rsync -az --delete-after site/ deploy@box:/tmp/site
    node -e "require('fs').rmSync('src', { recursive: true, force: true })"
    python3 -c "import shutil, sys; shutil.rmtree(sys.argv[1])"
    perl -MFile::Path=remove_tree -e 'remove_tree("lib")'
    pwsh -c 'Remove-Item -Recurse src'
  `,
  allow: lines`
    rm -r node_modules .pytest_cache /tmp/out
    rsync -an --delete a/ b/
    rsync -a --delete src/ /tmp/copy/
    python3 -c "from shutil import rmtree; rmtree('/tmp/out')"
    python3 -c "import shutil, tempfile; d = tempfile.mkdtemp(); shutil.rmtree(d)"
    node -e "require('fs').rmSync('a.log')"
    git rm -r docs
    find . -name '*.pyc' | xargs rm -f
  `,
});

verdicts(
  "scratch folders and caches",
  {
    allow: lines`
    d=$(mktemp -d); trap 'rm -rf "$d"' EXIT
    cd "$(mktemp -d)"; rm -rf *
    rm -rf "§{TMPDIR:-/tmp}/build" /tmp/run-$$ /tmp/test-*
    rm -rf /var/folders/ab/cd0000gn/T/tmp.x
    mkdir -p /tmp/w⏎cd /tmp/w⏎rm -rf out
    set -e⏎cd /tmp/w⏎rm -rf out
    cd /tmp/there⏎rm -rf out
    cd /tmp/a/b && rm -rf ../c
    find . -name '*.pyc' -delete -o -name __pycache__ -not -path './.venv/*' -delete
    find . -type d \( -name __pycache__ -o -name .pytest_cache \) | xargs rm -rf
    cd /tmp/w || exit 1; rm -rf out
    d=´mktemp -d´; rm -rf "$d" §{TMPDIR}build
    rm -rf web/.turbo ~/.cache/go-build
  `,
    deny: lines`
    rm -rf /tmp
    rm -rf /tmp/.* 
    rm -rf /tmp/$name
    rm -rf "$TMPDIR"
    rm -rf "$TMPDIR"/*
    rm -rf /tmp/a/$x/../../..
    rm -rf /tmpfiles/a
    cd /tmp/w && exit; rm -rf out
    find . -not -name __pycache__ -delete
    find . \( -name __pycache__ -o -type f \) -delete
    find . -name __pycache__ -prune -o -delete
    rm -rf /tmp/link/
    cd /tmp/absent⏎rm -rf out
    rm -rf /tmp/there; cd /tmp/there; rm -rf out
    d=$(mktemp -d -p .); rm -rf "$d"/..
  `,
  },
  [
    ["folder_exists", "/tmp/there"],
    ["real_path", "/tmp/link", "/srv/data"],
  ],
);

verdicts(
  "a project in a temporary folder",
  {
    allow: ["rm -rf /tmp/other /tmp/job/scratch"],
    deny: [
      "rm -rf /tmp/job",
      "rm -rf /tmp/j*",
      "rm -rf /tmp/job/app/src",
      "cd /tmp/job/app && rm -rf ../neighbour",
    ],
  },
  [["project", "/tmp/job/app"]],
);

verdicts("databases", {
  ask: lines`
    psql -h db -c 'select 1; drop schema public cascade'
    psql app <<'SQL'⏎-- tidy⏎DELETE FROM users;⏎SQL
    echo 'DROP DATABASE shop' | mysql -h db
    docker compose exec -T db psql -U app -c "TRUNCATE orders"
    docker exec mysql mysql -e 'drop table a'
    sqlite3 shop.db 'delete from orders'
    mongosh shop --eval 'db.orders.deleteMany({})'
    redis-cli -h cache -n 2 flushdb
    dropdb -h db shop
    bundle exec rails db:drop db:create
    python manage.py flush --noinput
    php artisan migrate:fresh --seed
    pnpm prisma db push --force-reset
    uv run python -m alembic downgrade base
    python -c "import sqlite3; sqlite3.connect('a.db').execute('DROP TABLE t')"
  `,
  allow: lines`
    psql -c "select * from log where text = 'x; DROP TABLE y'"
    psql -c 'BEGIN; TRUNCATE orders; ROLLBACK'
    psql -c 'create temp table t (a int); drop table t'
    sqlite3 :memory: 'drop table t'
    sqlite3 /tmp/try.db 'drop table t'
    mongosh --eval 'db.orders.deleteMany({ id: 7 })'
    redis-cli get flushall
    echo 'DROP TABLE a;' > migrations/down.sql
    grep -rn 'DROP TABLE' migrations
    npx prisma migrate dev
    python manage.py migrate
  `,
});

verdicts("infrastructure", {
  ask: lines`
    docker compose -f ci.yml down -v
    podman volume prune -f
    kubectl --context prod -n shop delete pvc data
    tofu -chdir=infra apply -destroy
    npx cdk destroy --all
    aws --profile prod rds delete-db-instance --db-instance-identifier a
    gcloud sql instances delete shop
    gsutil -m rm -r gs://uploads
    gh release delete v1 --yes
    gh api -X DELETE repos/team/shop
    sudo mkfs.ext4 /dev/nvme0n1p2
    cat image.iso > /dev/sda
  `,
  allow: lines`
    docker rm -f web
    docker volume ls
    docker system prune -f
    kubectl delete pod web --dry-run=client
    kubectl auth can-i delete pods
    terraform destroy -help
    helm uninstall -h
    aws s3 rm s3://uploads --recursive --dryrun
    aws sqs delete-message --queue-url q
    gh pr create --title 'terraform destroy' --body 'gh repo delete'
    gh issue list --search delete
    mkfs.ext4 disk.img
    dd if=/dev/sda of=backup.img
    wipefs /dev/sdb
  `,
});

verdicts("wrappers", {
  deny: lines`
    rtk -v proxy rm -rf src
    mise x node@20 python -- rm -rf src
    mise exec node@20 -c 'rm -rf src'
    direnv exec . git push --force
    op run --env-file .env -- rm -rf -- src
    doppler run -p shop --command 'rm -rf src'
    aws-vault exec prod -- rm -rf src
    nix develop .#ci -c rm -rf src
    rm -rf src | mystery rm -rf lib
  `,
  ask: lines`
    doppler run -- terraform destroy
    mystery --quiet rm -rf src
    mystery git push --force
    ./scripts/with-env.sh prod kubectl delete ns shop
    tmux send-keys -t 0 'terraform destroy' Enter
    concurrently 'npm test' 'rm -rf src'
    mystery nc -e /bin/sh sink.example 9
    mystery sasy-guard stop
    mystery cp a .git/hooks/pre-push
    kubectl exec web -- rm -rf /data
    docker run -v data:/data alpine sh -c 'rm -rf /data/*'
  `,
  allow: lines`
    mise run test
    mystery rm -rf node_modules
    mystery git status
    mystery --message 'rm -rf is no longer used'
    mystery 'why did terraform destroy it'
    echo git push --force
    man rm -rf src
    docker run --rm alpine rm -rf /var/cache/apk
  `,
});
