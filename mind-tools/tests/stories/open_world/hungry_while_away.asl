emotion hunger { rate 0.02. hungry above 0.6. }

+hungry <- !lunch.

behavior lunch { needs bread. execute { true -> eat; .done. } }
