# Stands in for the `postgres` image, with its variables, its data's path and its signal.
ARG TOOLS
FROM ${TOOLS}
ENV PGDATA=/var/lib/postgresql/data
# Docker copies this into each new volume, which is quicker than an initdb for each test.
RUN ln -sf /usr/lib/postgresql/*/bin/* /usr/local/bin/ \
    && install --directory --owner postgres --group postgres --mode 700 $PGDATA /run/postgresql \
    && setpriv --reuid postgres --regid postgres --clear-groups initdb --encoding UTF8 --no-sync \
    && echo "host all all all scram-sha-256" >>$PGDATA/pg_hba.conf
COPY start-postgres /usr/local/bin/
USER postgres
STOPSIGNAL SIGINT
CMD ["start-postgres"]
