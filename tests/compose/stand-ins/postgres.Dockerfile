# Stands in for the `postgres` image, with its variables, its data's path and its signal.
ARG TOOLS
FROM ${TOOLS}
ENV PGDATA=/var/lib/postgresql/data
RUN ln -sf /usr/lib/postgresql/*/bin/* /usr/local/bin/ \
    && install --directory --owner postgres --group postgres --mode 700 $PGDATA /run/postgresql
COPY start-postgres /usr/local/bin/
USER postgres
STOPSIGNAL SIGINT
CMD ["start-postgres"]
